/* Ice Lake, Zen 4 and later. */
#include <immintrin.h>
#include <stdint.h>

static inline uint64_t match(const char *text, char wanted) {
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(text), _mm512_set1_epi8(wanted));
}

static inline void spell(uint64_t low, uint64_t high, const char cells[3], char *text) {
    __m512i bytes =
        _mm512_mask_blend_epi8(low, _mm512_set1_epi8(cells[0]), _mm512_set1_epi8(cells[1]));
    _mm512_storeu_si512(text, _mm512_mask_blend_epi8(high, bytes, _mm512_set1_epi8(cells[2])));
}

#include "kernels/interval_template.h"
/* A shuffle gives 0 for a byte with its top bit set, so those are foreign too. */
static inline uint64_t copy_word(const char *text, const uint8_t cells[16], char *copy) {
    const __m512i by_low = _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)cells));
    const __m512i by_high = _mm512_set1_epi64((long long)0x8040201008040201);
    __m512i bytes = _mm512_loadu_si512(text),
            high = _mm512_srli_epi16(bytes, 4) & _mm512_set1_epi8(15);
    _mm512_storeu_si512(copy, bytes);
    return _mm512_testn_epi8_mask(_mm512_shuffle_epi8(by_low, bytes),
                                  _mm512_shuffle_epi8(by_high, high));
}

#include "kernels/text_template.h"

static inline __m512i running_sums(__m512i values) {
    const __m512i zero = _mm512_setzero_si512();
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 15));
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 14));
    values = _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 12));
    return _mm512_add_epi32(values, _mm512_alignr_epi32(values, zero, 8));
}

static void rank(const uint64_t *bits, size_t words, uint32_t *ranks) {
    const __m512i low_halves =
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    __m512i before = _mm512_set1_epi32((int)*ranks);
    for (; words >= 16; words -= 16, bits += 16, ranks += 16) {
        __m512i sums = running_sums(
            _mm512_permutex2var_epi32(_mm512_popcnt_epi64(_mm512_loadu_si512(bits)), low_halves,
                                      _mm512_popcnt_epi64(_mm512_loadu_si512(bits + 8))));
        _mm512_storeu_si512(ranks + 1, _mm512_add_epi32(before, sums));
        before = _mm512_add_epi32(before, _mm512_permutexvar_epi32(_mm512_set1_epi32(15), sums));
    }
    rank_words(bits, words, ranks);
}

/* Straight from memory, which leaves the shuffle unit free. */
static inline __m512i broadcast_half(const uint64_t *word, int half) {
    return _mm512_broadcastd_epi32(_mm_loadu_si32((const char *)word + 4 * half));
}

/* In each lane, the starts under a 64-bit mask that comes as two halves. */
static inline __m512i count_starts(const uint64_t *starts, __m512i low, __m512i high) {
    return _mm512_add_epi32(_mm512_popcnt_epi32(broadcast_half(starts, 0) & low),
                            _mm512_popcnt_epi32(broadcast_half(starts, 1) & high));
}

/* Sixteen marks at a time. A shift by 32 or more gives 0, which settles the half a mark is not in.
 */
static inline __attribute__((always_inline)) void locate_in_word(uint64_t marks, size_t word,
                                                                 const gb_intervals sides[2],
                                                                 uint32_t *const lists[2],
                                                                 size_t listed, bool with_skips) {
    const __m512i all = _mm512_set1_epi32(-1),
                  byte_numbers =
                      _mm512_setr_epi64(0x0706050403020100, 0x0f0e0d0c0b0a0908, 0x1716151413121110,
                                        0x1f1e1d1c1b1a1918, 0x2726252423222120, 0x2f2e2d2c2b2a2928,
                                        0x3736353433323130, 0x3f3e3d3c3b3a3938);
    __m512i packed = _mm512_mask_compress_epi8(byte_numbers, marks, byte_numbers);
    uint32_t done = 0;
    do {
        __m512i columns = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
        __m512i low = ~_mm512_sllv_epi32(_mm512_set1_epi32(-2), columns);
        __m512i high = _mm512_srlv_epi32(all, columns ^ _mm512_set1_epi32(63));
        for (int side = 0; side < 2; side++) {
            __m512i found = _mm512_add_epi32(_mm512_set1_epi32((int)sides[side].ranks[word]),
                                             count_starts(sides[side].starts + word, low, high));
            if (with_skips)
                found = _mm512_mask_add_epi32(
                    found, (__mmask16)(_pext_u64(sides[side].skips[word], marks) >> done), found,
                    all);
            _mm512_storeu_si512(lists[side] + listed + done, found);
        }
        if ((done += 16) >= ones(marks))
            return;
        packed = _mm512_alignr_epi32(packed, packed, 4);
    } while (true);
}

static inline __attribute__((always_inline)) size_t locate_all(const uint64_t *marks, size_t words,
                                                               const gb_intervals sides[2],
                                                               uint32_t *const lists[2],
                                                               bool with_skips) {
    size_t listed = 0;
    for (size_t word = 0; word < words; word++) {
        uint64_t marked = marks[word];
        locate_in_word(marked, word, sides, lists, listed, with_skips);
        listed += ones(marked);
    }
    return listed;
}

static void locate_dense(const uint64_t *marks, size_t words, gb_intervals left, gb_intervals right,
                         gb_pairs *found) {
    const gb_intervals sides[2] = {left, right};
    uint32_t *const lists[2] = {found->left, found->right};
    found->count = left.skips ? locate_all(marks, words, sides, lists, true)
                              : locate_all(marks, words, sides, lists, false);
}

static void locate(const uint64_t *marks, size_t words, gb_intervals left, gb_intervals right,
                   gb_pairs *found) {
    (is_sparse(marks, words) ? locate_bit_by_bit : locate_dense)(marks, words, left, right, found);
}

static void differ(gb_pairs pairs, uint64_t *bits) {
    for (size_t start = 0; start <= pairs.count; start += 64) {
        uint64_t word = 0;
        for (size_t at = 0; at < 64; at += 16)
            word |= (uint64_t)_mm512_cmpneq_epi32_mask(_mm512_loadu_si512(pairs.left + start + at),
                                                       _mm512_loadu_si512(pairs.right + start + at))
                    << at;
        bits[start / 64] = word;
    }
    bits[pairs.count / 64] &= (UINT64_C(1) << pairs.count % 64) - 1;
}

static void differ_from_ramp(const uint32_t *list, size_t count, uint32_t first, uint32_t step,
                             uint64_t *bits) {
    const __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m512i steps = _mm512_set1_epi32((int)step), stride = _mm512_slli_epi32(steps, 4);
    __m512i ramp =
        _mm512_add_epi32(_mm512_set1_epi32((int)first), _mm512_mullo_epi32(steps, lanes));
    for (size_t start = 0; start <= count; start += 64) {
        uint64_t word = 0;
        for (size_t at = 0; at < 64; at += 16, ramp = _mm512_add_epi32(ramp, stride))
            word |= (uint64_t)_mm512_cmpneq_epi32_mask(_mm512_loadu_si512(list + start + at), ramp)
                    << at;
        for (size_t i = 0; i < 64; i += 16)
            __builtin_prefetch(list + start + i + 1024);
        bits[start / 64] = word;
    }
    bits[count / 64] &= (UINT64_C(1) << count % 64) - 1;
}

/* Lines up each word's bits first, eight words at a time, which leaves only the pdep to do. */
static void deposit(const uint64_t *bits, const uint64_t *mask, size_t words, uint64_t *out) {
    const __m512i zero = _mm512_setzero_si512();
    for (size_t word = 0, at = 0; word < words; word += 8) {
        __mmask8 live = words - word >= 8 ? 0xff : (__mmask8)((1U << (words - word)) - 1);
        __m512i counts = _mm512_popcnt_epi64(_mm512_maskz_loadu_epi64(live, mask + word));
        __m512i sums = _mm512_add_epi64(counts, _mm512_alignr_epi64(counts, zero, 7));
        sums = _mm512_add_epi64(sums, _mm512_alignr_epi64(sums, zero, 6));
        sums = _mm512_add_epi64(sums, _mm512_alignr_epi64(sums, zero, 4));
        __m512i places = _mm512_add_epi64(_mm512_sub_epi64(sums, counts),
                                          _mm512_set1_epi64((long long)(at % 64)));
        __m512i index = _mm512_srli_epi64(places, 6);
        __m512i low = _mm512_permutexvar_epi64(index, _mm512_loadu_si512(bits + at / 64));
        __m512i high = _mm512_permutexvar_epi64(index, _mm512_loadu_si512(bits + at / 64 + 1));
        _mm512_mask_storeu_epi64(out + word, live, _mm512_shrdv_epi64(low, high, places));
        at += (size_t)_mm256_extract_epi64(_mm512_extracti64x4_epi64(sums, 1), 3);
    }
#pragma GCC unroll 8
    for (size_t word = 0; word < words; word++)
        out[word] = _pdep_u64(out[word], mask[word]);
}

void gb_fill_avx512(gb_kernels *kernels) {
    kernels->tier = GB_TIER_AVX512;
    fill_text(kernels);
    kernels->locate = locate;
    kernels->differ = differ;
    kernels->differ_from_ramp = differ_from_ramp;
    kernels->count = count_ones;
    kernels->deposit = deposit;
    kernels->rank = rank;
    gb_fill_avx512_forest(kernels);
}
