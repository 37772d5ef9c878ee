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

/* Up to 64 words: which hold marks, and the interval that each begins in. */
typedef struct chunk {
    uint64_t marked;
    uint64_t firsts[64]; /* the left row's in the low half, the right row's in the high half */
} chunk;

static inline __m512i running_sums(__m512i values) {
    const __m512i zero = _mm512_setzero_si512();
    values = _mm512_add_epi64(values, _mm512_alignr_epi64(values, zero, 7));
    values = _mm512_add_epi64(values, _mm512_alignr_epi64(values, zero, 6));
    return _mm512_add_epi64(values, _mm512_alignr_epi64(values, zero, 4));
}

/* Returns the `firsts` of the word after the chunk, in every lane. */
static inline __m512i survey_chunk(const uint64_t *marks, const uint64_t *left,
                                   const uint64_t *right, size_t words, __m512i first, chunk *out) {
    out->marked = 0;
    for (size_t at = 0; at < words; at += 8) {
        __mmask8 live = (__mmask8)_bzhi_u32(0xff, (unsigned)(words - at));
        __m512i marked = _mm512_maskz_loadu_epi64(live, marks + at);
        out->marked |= (uint64_t)_mm512_test_epi64_mask(marked, marked) << at;
        __m512i counts =
            _mm512_popcnt_epi64(_mm512_maskz_loadu_epi64(live, left + at)) |
            _mm512_slli_epi64(_mm512_popcnt_epi64(_mm512_maskz_loadu_epi64(live, right + at)), 32);
        __m512i after = _mm512_add_epi64(first, running_sums(counts));
        _mm512_storeu_si512(out->firsts + at, _mm512_sub_epi64(after, counts));
        first = _mm512_permutexvar_epi64(_mm512_set1_epi64(7), after);
    }
    return first;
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
static inline __attribute__((always_inline)) void
locate_in_word(uint64_t marks, size_t word, const uint64_t *firsts, const gb_intervals sides[2],
               uint32_t *const lists[2], size_t listed, bool with_skips) {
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
            __m512i found = _mm512_add_epi32(broadcast_half(firsts, side),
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
    __m512i first = _mm512_set1_epi64((long long)((uint64_t)sides[1].first << 32 | sides[0].first));
    size_t listed = 0;
    for (size_t start = 0; start < words; start += 64) {
        chunk next;
        first = survey_chunk(marks + start, sides[0].starts + start, sides[1].starts + start,
                             words - start < 64 ? words - start : 64, first, &next);
        for (uint64_t todo = next.marked; todo; todo &= todo - 1) {
            size_t offset = _tzcnt_u64(todo);
            uint64_t marked = marks[start + offset];
            locate_in_word(marked, start + offset, next.firsts + offset, sides, lists, listed,
                           with_skips);
            listed += ones(marked);
        }
    }
    return listed;
}

static void locate(const uint64_t *marks, size_t words, gb_intervals left, gb_intervals right,
                   gb_pairs *found) {
    const gb_intervals sides[2] = {left, right};
    uint32_t *const lists[2] = {found->left, found->right};
    found->count = left.skips ? locate_all(marks, words, sides, lists, true)
                              : locate_all(marks, words, sides, lists, false);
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

void gb_fill_avx512(gb_kernels *kernels) {
    kernels->tier = GB_TIER_AVX512;
    fill_text(kernels);
    kernels->locate = locate;
    kernels->differ = differ;
    kernels->count = count_ones;
    gb_fill_avx512_forest(kernels);
}
