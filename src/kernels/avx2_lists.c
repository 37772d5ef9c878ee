/* AVX2 cannot compress a vector by a mask, so a table lists the set bits of each byte. */
#include "base/numbers.h"
#include "kernels/interval_template.h"

#include <immintrin.h>
#include <limits.h>
#include <string.h>

/* A byte shuffle looks up sixteen bytes, so dense rows go by blocks of two words. */
enum {
    CHUNK_BLOCKS = 16,
    MARKS_AT_ONCE = 32
};

static uint64_t set_bits_of[256];

static inline __m256i load(const void *bytes) {
    return _mm256_loadu_si256(bytes);
}

/* In both halves. */
static inline __m256i load_block(const void *bytes) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes));
}

static inline __m256i each_byte(int value) {
    return _mm256_set1_epi8((char)value);
}

static inline __m256i ones_in_low_nibbles(__m256i bytes) {
    const __m256i in_nibble = _mm256_setr_epi64x(0x0302020102010100, 0x0403030203020201,
                                                 0x0302020102010100, 0x0403030203020201);
    return _mm256_shuffle_epi8(in_nibble, bytes & each_byte(15));
}

static inline __m256i ones_in_bytes(__m256i bytes) {
    return _mm256_add_epi8(ones_in_low_nibbles(bytes),
                           ones_in_low_nibbles(_mm256_srli_epi16(bytes, 4)));
}

/* For each byte of an even number of blocks, the set bits in its block's bytes before it. */
static inline void count_before(const uint64_t *words, size_t blocks, uint8_t (*before)[16]) {
    for (size_t block = 0; block < blocks; block += 2) {
        __m256i sums = _mm256_slli_si256(ones_in_bytes(load(words + 2 * block)), 1);
        sums = _mm256_add_epi8(sums, _mm256_slli_si256(sums, 1));
        sums = _mm256_add_epi8(sums, _mm256_slli_si256(sums, 2));
        sums = _mm256_add_epi8(sums, _mm256_slli_si256(sums, 4));
        _mm256_storeu_si256((void *)before[block],
                            _mm256_add_epi8(sums, _mm256_slli_si256(sums, 8)));
    }
}

/* Where 32 marks lie in their block: each one's byte, and that byte's marks from this one on. */
typedef struct places {
    __m256i byte, rest;
} places;

/* A binary search for the byte, and then the marks before it in that byte are cleared. */
static inline places find_marks(__m256i numbers, __m256i marks, __m256i before) {
    __m256i byte = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (int step = 8; step; step /= 2) {
        __m256i too_far =
            _mm256_cmpgt_epi8(_mm256_shuffle_epi8(before, byte | each_byte(step)), numbers);
        byte |= _mm256_andnot_si256(too_far, each_byte(step));
    }
    __m256i earlier = _mm256_sub_epi8(numbers, _mm256_shuffle_epi8(before, byte));
    __m256i rest = _mm256_shuffle_epi8(marks, byte), in_low = ones_in_low_nibbles(rest);
    __m256i is_low = _mm256_cmpgt_epi8(in_low, earlier);
    rest &= is_low | each_byte(0xf0);
    earlier = _mm256_sub_epi8(earlier, _mm256_andnot_si256(is_low, in_low));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        rest &= _mm256_add_epi8(rest, _mm256_cmpgt_epi8(earlier, each_byte(i)));
    return (places){byte, rest};
}

/* Writes the interval that each of those marks lies in. */
static inline __attribute__((always_inline)) void list_intervals(places at, gb_intervals row,
                                                                 size_t word, const uint8_t *before,
                                                                 bool with_skips, uint32_t *list) {
    __m256i less = _mm256_add_epi8(at.rest, each_byte(-1));
    __m256i counted =
        _mm256_shuffle_epi8(load_block(row.starts + word), at.byte) & (at.rest ^ less);
    if (with_skips)
        counted ^= _mm256_shuffle_epi8(load_block(row.skips + word), at.byte) &
                   _mm256_andnot_si256(less, at.rest);
    __m256i counts =
        _mm256_add_epi8(_mm256_shuffle_epi8(load_block(before), at.byte), ones_in_bytes(counted));
    __m256i first = _mm256_set1_epi32((int)row.ranks[word]), low = _mm256_set1_epi32(0xff);
    const __m256i wide[] = {counts & low, _mm256_srli_epi32(counts, 8) & low,
                            _mm256_srli_epi32(counts, 16) & low, _mm256_srli_epi32(counts, 24)};
    for (size_t i = 0; i < 4; i++)
        _mm256_storeu_si256((void *)(list + 8 * i), _mm256_add_epi32(first, wide[i]));
}

/* Returns how many marks an even number of blocks has. Each loop's chain of dependent steps is
 * short enough for the CPU to overlap its turns. */
static inline __attribute__((always_inline)) size_t locate_chunk(const uint64_t *marks,
                                                                 size_t blocks, gb_intervals left,
                                                                 gb_intervals right, gb_pairs out,
                                                                 bool with_skips) {
    /* Byte i of lane n stands for mark 8 * i + n, so that shifts widen the results in order. */
    const __m256i first_numbers =
        _mm256_add_epi32(_mm256_set1_epi32(0x18100800),
                         _mm256_setr_epi32(0, 0x01010101, 0x02020202, 0x03030303, 0x04040404,
                                           0x05050505, 0x06060606, 0x07070707));
    uint8_t before[3][CHUNK_BLOCKS][16];
    count_before(marks, blocks, before[0]);
    count_before(left.starts, blocks, before[1]);
    count_before(right.starts, blocks, before[2]);

    places found[CHUNK_BLOCKS * 128 / MARKS_AT_ONCE], *next = found;
    for (size_t block = 0; block < blocks; block++) {
        __m256i numbers = first_numbers;
        size_t done = 0, count = count_ones(marks + 2 * block, 2);
        do {
            *next++ =
                find_marks(numbers, load_block(marks + 2 * block), load_block(before[0][block]));
            numbers = _mm256_add_epi8(numbers, each_byte(MARKS_AT_ONCE));
        } while ((done += MARKS_AT_ONCE) < count);
    }

    size_t listed = 0;
    next = found;
    for (size_t block = 0; block < blocks; block++) {
        size_t at = listed;
        listed += count_ones(marks + 2 * block, 2);
        do {
            places these = *next++;
            list_intervals(these, left, 2 * block, before[1][block], with_skips, out.left + at);
            list_intervals(these, right, 2 * block, before[2][block], with_skips, out.right + at);
        } while ((at += MARKS_AT_ONCE) < listed);
    }
    return listed;
}

static inline void skip_words(gb_intervals *row, size_t words) {
    row->ranks += words;
    row->starts += words;
    if (row->skips)
        row->skips += words;
}

static void locate_dense(const uint64_t *marks, size_t words, gb_intervals left, gb_intervals right,
                         gb_pairs *found) {
    gb_pairs rest = {found->left, found->right, 0};
    for (size_t blocks; (blocks = GB_MIN(words / 4 * 2, CHUNK_BLOCKS)); words -= 2 * blocks) {
        size_t listed = left.skips ? locate_chunk(marks, blocks, left, right, rest, true)
                                   : locate_chunk(marks, blocks, left, right, rest, false);
        rest = (gb_pairs){rest.left + listed, rest.right + listed, 0};
        marks += 2 * blocks;
        skip_words(&left, 2 * blocks);
        skip_words(&right, 2 * blocks);
    }
    locate_bit_by_bit(marks, words, left, right, &rest);
    found->count = (size_t)(rest.left - found->left) + rest.count;
}

static void locate(const uint64_t *marks, size_t words, gb_intervals left, gb_intervals right,
                   gb_pairs *found) {
    (is_sparse(marks, words) ? locate_bit_by_bit : locate_dense)(marks, words, left, right, found);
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

/* Where a child comes twice in a row with different sets, it joins them. Looks at those of eight
 * links that are `live`, and returns the new count of the joins. */
static inline size_t collect_joins(const uint32_t *sets, const uint32_t *children, unsigned live,
                                   gb_pairs joins) {
    __m256i these = load(sets), next = load(sets + 1);
    __m256i joined = _mm256_andnot_si256(_mm256_cmpeq_epi32(these, next),
                                         _mm256_cmpeq_epi32(load(children), load(children + 1)));
    unsigned lanes = (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(joined)) & live;
    __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&set_bits_of[lanes]));
    _mm256_storeu_si256((void *)(joins.left + joins.count),
                        _mm256_permutevar8x32_epi32(these, order));
    _mm256_storeu_si256((void *)(joins.right + joins.count),
                        _mm256_permutevar8x32_epi32(next, order));
    return joins.count + ones(lanes);
}

static void link(uint32_t *parent, gb_pairs links, gb_pairs *joins) {
#pragma GCC unroll 8
    for (size_t i = 0; i < links.count; i++)
        parent[links.right[i]] = links.left[i] = parent[parent[links.left[i]]];
    gb_pairs out = *joins;
    size_t at = 0;
#pragma GCC unroll 2
    for (; at + 8 < links.count; at += 8)
        out.count = collect_joins(links.left + at, links.right + at, UINT_MAX, out);
    if (links.count)
        joins->count = collect_joins(links.left + at, links.right + at,
                                     (1U << (links.count - 1 - at)) - 1, out);
}

/* Where eight members lie within sixteen of the first, two permutes fetch their parents. That pays
 * only if nearly all do, so the list's ends decide whether to try. */
static void look_up(const uint32_t *parent, uint32_t *list, size_t count) {
    size_t at = 0;
    for (bool dense = count && list[count - 1] - list[0] < count + count / 2;
         dense && at + 8 <= count; at += 8) {
        const uint32_t *window = parent + list[at];
        __m256i offsets = _mm256_sub_epi32(load(list + at), _mm256_set1_epi32((int)list[at]));
        if (!_mm256_testz_si256(offsets, _mm256_set1_epi32(~15))) {
            for (size_t i = at; i < at + 8; i++)
                list[i] = parent[list[i]];
            continue;
        }
        __m256i near = _mm256_permutevar8x32_epi32(load(window), offsets);
        __m256i far = _mm256_permutevar8x32_epi32(load(window + 8), offsets);
        __m256i is_far = _mm256_cmpgt_epi32(offsets, _mm256_set1_epi32(7));
        _mm256_storeu_si256((void *)(list + at), _mm256_blendv_epi8(near, far, is_far));
    }
#pragma GCC unroll 8
    for (; at < count; at++)
        list[at] = parent[list[at]];
}

/* Reading two members at once spares a load, and loads are what this waits for. */
static void flatten(uint32_t *parent, uint32_t first, size_t count) {
    uint32_t *list = parent + first;
    for (; count >= 16; count -= 16, list += 16) {
        __builtin_prefetch(list + 512, 1);
#pragma GCC unroll 8
        for (size_t i = 0; i < 16; i += 2) {
            uint64_t two;
            memcpy(&two, list + i, sizeof two);
            list[i] = parent[(uint32_t)two];
            list[i + 1] = parent[two >> 32];
        }
    }
    for (size_t i = 0; i < count; i++)
        list[i] = parent[list[i]];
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
    kernels->look_up = look_up;
    kernels->flatten = flatten;
}
