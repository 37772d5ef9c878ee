/* AVX2 cannot compress a vector by a mask, so a table lists the set bits of each byte. */
#include "kernels/interval_template.h"

#include <immintrin.h>
#include <string.h>

#define EACH_BYTE UINT64_C(0x0101010101010101)

/* A byte shuffle looks up sixteen bytes, so dense rows go by blocks of two words. */
enum {
    CHUNK_BLOCKS = 16
};

static uint64_t set_bits_of[256];

static inline __m256i load(const void *bytes) {
    return _mm256_loadu_si256(bytes);
}

/* Writes the column of each set bit of a block as a byte, and up to eight bytes more. */
static inline void list_columns(const uint64_t *marks, uint8_t *columns) {
    const uint8_t *bytes = (const uint8_t *)marks;
#pragma GCC unroll 16
    for (uint64_t i = 0; i < 16; i++) {
        uint64_t byte = bytes[i], found = set_bits_of[byte] + 8 * i * EACH_BYTE;
        memcpy(columns, &found, sizeof found);
        columns += ones(byte);
    }
}

static inline __m256i ones_in_bytes(__m256i bytes) {
    const __m256i in_nibble = _mm256_setr_epi64x(0x0302020102010100, 0x0403030203020201,
                                                 0x0302020102010100, 0x0403030203020201);
    const __m256i nibble = _mm256_set1_epi8(0xf);
    return _mm256_add_epi8(_mm256_shuffle_epi8(in_nibble, bytes & nibble),
                           _mm256_shuffle_epi8(in_nibble, _mm256_srli_epi16(bytes, 4) & nibble));
}

/* A block of each row: the left one's in the low half, the right one's in the high half. */
static inline __m256i both_blocks(const uint64_t *left, const uint64_t *right) {
    return _mm256_loadu2_m128i((const void *)right, (const void *)left);
}

/* For each byte of a block, the set bits in the bytes before it. */
static inline __m256i ones_before(__m256i blocks) {
    __m256i sums = _mm256_slli_si256(ones_in_bytes(blocks), 1);
    sums = _mm256_add_epi8(sums, _mm256_slli_si256(sums, 1));
    sums = _mm256_add_epi8(sums, _mm256_slli_si256(sums, 2));
    sums = _mm256_add_epi8(sums, _mm256_slli_si256(sums, 4));
    return _mm256_add_epi8(sums, _mm256_slli_si256(sums, 8));
}

/* For sixteen columns, the starts that each counts: those of earlier bytes, and of its own. */
static inline __m256i count_starts(const uint8_t *sixteen, __m256i starts, __m256i skips) {
    __m256i before = ones_before(starts);
    __m256i columns = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)sixteen));
    /* Both tables repeat after eight bytes, and a shuffle ignores an index's bits 4 to 6. */
    __m256i bit = _mm256_shuffle_epi8(_mm256_set1_epi64x((long long)0x8040201008040201), columns);
    __m256i up_to_bit =
        _mm256_shuffle_epi8(_mm256_set1_epi64x((long long)0xff7f3f1f0f070301), columns);
    __m256i byte = _mm256_srli_epi16(columns, 3) & _mm256_set1_epi8(15);
    __m256i counted =
        (_mm256_shuffle_epi8(starts, byte) & up_to_bit) ^ (_mm256_shuffle_epi8(skips, byte) & bit);
    return _mm256_add_epi8(_mm256_shuffle_epi8(before, byte), ones_in_bytes(counted));
}

static inline void store_widened(__m128i counts, uint32_t first, uint32_t *list) {
    __m256i base = _mm256_set1_epi32((int)first);
    _mm256_storeu_si256((void *)list, _mm256_add_epi32(base, _mm256_cvtepu8_epi32(counts)));
    _mm256_storeu_si256((void *)(list + 8),
                        _mm256_add_epi32(base, _mm256_cvtepu8_epi32(_mm_srli_si128(counts, 8))));
}

static inline void skip_words(gb_intervals *row, size_t words) {
    row->ranks += words;
    row->starts += words;
    if (row->skips)
        row->skips += words;
}

/* Columns are listed a chunk ahead: a wide load of bytes just stored one by one would stall. */
static inline __attribute__((always_inline)) size_t locate_blocks(const uint64_t *marks,
                                                                  size_t blocks, gb_intervals *left,
                                                                  gb_intervals *right, gb_pairs out,
                                                                  bool with_skips) {
    uint8_t columns[CHUNK_BLOCKS][128 + 16];
    size_t listed = 0;
    for (size_t block = 0; block < blocks; block++, marks += 2) {
        for (size_t i = 0; block % CHUNK_BLOCKS == 0 && i < CHUNK_BLOCKS && block + i < blocks; i++)
            list_columns(marks + 2 * i, columns[i]);
        __m256i starts = both_blocks(left->starts, right->starts);
        __m256i skips =
            with_skips ? both_blocks(left->skips, right->skips) : _mm256_setzero_si256();
        size_t done = 0, count = count_ones(marks, 2);
        do {
            __m256i counts = count_starts(columns[block % CHUNK_BLOCKS] + done, starts, skips);
            store_widened(_mm256_castsi256_si128(counts), *left->ranks, out.left + listed + done);
            store_widened(_mm256_extracti128_si256(counts, 1), *right->ranks,
                          out.right + listed + done);
        } while ((done += 16) < count);
        listed += count;
        skip_words(left, 2);
        skip_words(right, 2);
    }
    return listed;
}

static void locate_dense(const uint64_t *marks, size_t words, gb_intervals left, gb_intervals right,
                         gb_pairs *found) {
    size_t listed = left.skips ? locate_blocks(marks, words / 2, &left, &right, *found, true)
                               : locate_blocks(marks, words / 2, &left, &right, *found, false);
    gb_pairs rest = {found->left + listed, found->right + listed, 0};
    locate_bit_by_bit(marks + words / 2 * 2, words % 2, left, right, &rest);
    found->count = listed + rest.count;
}

static void locate(const uint64_t *marks, size_t words, gb_intervals left, gb_intervals right,
                   gb_pairs *found) {
    (is_sparse(marks, words) ? locate_bit_by_bit : locate_dense)(marks, words, left, right, found);
}

static inline unsigned equal_lanes(__m256i left, __m256i right) {
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(left, right)));
}

/* A bit for each lane of four comparisons. */
static inline uint64_t lanes_of_four(const __m256i equal[4]) {
    __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(equal[0], equal[1]),
                                       _mm256_packs_epi32(equal[2], equal[3]));
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

static void differ(gb_pairs pairs, uint64_t *bits) {
    for (size_t start = 0; start <= pairs.count; start += 64) {
        __m256i equal[8];
        for (size_t i = 0; i < 8; i++)
            equal[i] = _mm256_cmpeq_epi32(load(pairs.left + start + 8 * i),
                                          load(pairs.right + start + 8 * i));
        bits[start / 64] = ~(lanes_of_four(equal) | lanes_of_four(equal + 4) << 32);
    }
    bits[pairs.count / 64] &= (UINT64_C(1) << pairs.count % 64) - 1;
}

static void differ_from_ramp(const uint32_t *list, size_t count, uint32_t first, uint32_t step,
                             uint64_t *bits) {
    __m256i steps = _mm256_set1_epi32((int)step), stride = _mm256_slli_epi32(steps, 3);
    __m256i ramp =
        _mm256_add_epi32(_mm256_set1_epi32((int)first),
                         _mm256_mullo_epi32(steps, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)));
    for (size_t start = 0; start <= count; start += 64) {
        __m256i equal[8];
        for (size_t i = 0; i < 8; i++, ramp = _mm256_add_epi32(ramp, stride))
            equal[i] = _mm256_cmpeq_epi32(load(list + start + 8 * i), ramp);
        for (size_t i = 0; i < 64; i += 16)
            __builtin_prefetch(list + start + i + 1024);
        bits[start / 64] = ~(lanes_of_four(equal) | lanes_of_four(equal + 4) << 32);
    }
    bits[count / 64] &= (UINT64_C(1) << count % 64) - 1;
}

/* Where a child comes twice in a row with different sets, it joins them. */
static void collect_joins(gb_pairs links, gb_pairs *joins) {
    gb_pairs out = *joins;
    for (size_t at = 0; at + 1 < links.count; at += 8) {
        __m256i sets = load(links.left + at), next_sets = load(links.left + at + 1);
        unsigned lanes = equal_lanes(load(links.right + at), load(links.right + at + 1)) &
                         ~equal_lanes(sets, next_sets);
        if (links.count - 1 - at < 8)
            lanes &= (1U << (links.count - 1 - at)) - 1;
        __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)set_bits_of[lanes]));
        _mm256_storeu_si256((void *)(out.left + out.count),
                            _mm256_permutevar8x32_epi32(sets, order));
        _mm256_storeu_si256((void *)(out.right + out.count),
                            _mm256_permutevar8x32_epi32(next_sets, order));
        out.count += ones(lanes);
    }
    *joins = out;
}

static void link(uint32_t *parent, gb_pairs links, gb_pairs *joins) {
#pragma GCC unroll 8
    for (size_t i = 0; i < links.count; i++)
        parent[links.right[i]] = links.left[i] = parent[parent[links.left[i]]];
    collect_joins(links, joins);
}

void gb_fill_avx2_lists(gb_kernels *kernels) {
    for (unsigned byte = 0; byte < 256; byte++)
        for (unsigned bit = 8; bit-- > 0;)
            if (byte >> bit & 1)
                set_bits_of[byte] = set_bits_of[byte] << 8 | bit;
    kernels->locate = locate;
    kernels->differ = differ;
    kernels->differ_from_ramp = differ_from_ramp;
    kernels->count = count_ones;
    kernels->rank = rank_words;
    kernels->link = link;
}
