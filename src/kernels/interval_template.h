/* Plain loops that gain from being compiled for a tier's population count. */
#pragma once

#include "kernels/tiers.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

static inline uint32_t ones(uint64_t bits) {
    return (uint32_t)__builtin_popcountll(bits);
}

/* A bit for each of up to 64 words that is not 0. */
static inline uint64_t nonzero_words(const uint64_t *bits, size_t words) {
    uint64_t found = 0;
    size_t word = 0;
#ifdef __AVX2__
    for (; word + 4 <= words; word += 4) {
        __m256i zero = _mm256_cmpeq_epi64(_mm256_loadu_si256((const void *)(bits + word)),
                                          _mm256_setzero_si256());
        found |= (uint64_t)(15 ^ _mm256_movemask_pd(_mm256_castsi256_pd(zero))) << word;
    }
#endif
    for (; word < words; word++)
        found |= (uint64_t)(bits[word] != 0) << word;
    return found;
}

/* Two marks to a turn, so that most words take just one. */
static inline size_t list_marks(const uint64_t *marks, size_t words, uint32_t *columns) {
    uint32_t *end = columns;
    for (size_t start = 0; start < words; start += 64) {
        uint64_t marked = words - start >= 64 ? nonzero_words(marks + start, 64)
                                              : nonzero_words(marks + start, words - start);
        for (; marked; marked &= marked - 1) {
            size_t word = start + (size_t)__builtin_ctzll(marked);
            uint64_t todo = marks[word];
            uint32_t *next = end, first = (uint32_t)(64 * word);
            end += ones(todo);
            do {
                *next++ = first + (uint32_t)__builtin_ctzll(todo);
                todo &= todo - 1;
                *next++ = first + (uint32_t)__builtin_ctzll(todo | UINT64_C(1) << 63);
            } while (todo &= todo - 1);
        }
    }
    return (size_t)(end - columns);
}

static inline uint32_t interval_of(gb_intervals row, uint32_t column, bool with_skips) {
    size_t word = column / 64;
    unsigned later = ~column % 64;
    return row.ranks[word] + ones(row.starts[word] << later) -
           (with_skips ? (uint32_t)(row.skips[word] << later >> 63) : 0);
}

static inline __attribute__((always_inline)) void
locate_columns(gb_intervals left, gb_intervals right, gb_pairs found, bool with_skips) {
#pragma GCC unroll 4
    for (size_t i = 0; i < found.count; i++) {
        uint32_t column = found.left[i];
        found.left[i] = interval_of(left, column, with_skips);
        found.right[i] = interval_of(right, column, with_skips);
    }
}

static inline void locate_bit_by_bit(const uint64_t *marks, size_t words, gb_intervals left,
                                     gb_intervals right, gb_pairs *found) {
    found->count = list_marks(marks, words, found->left);
    if (left.skips)
        locate_columns(left, right, *found, true);
    else
        locate_columns(left, right, *found, false);
}

static inline void rank_words(const uint64_t *bits, size_t words, uint32_t *ranks) {
    uint32_t rank = *ranks;
#pragma GCC unroll 8
    for (size_t word = 0; word < words; word++)
        ranks[word + 1] = rank += ones(bits[word]);
}

static inline size_t count_ones(const uint64_t *bits, size_t words) {
    size_t count = 0;
    for (size_t word = 0; word < words; word++)
        count += ones(bits[word]);
    return count;
}

/* Whether visiting the set bits one by one beats working on whole words, by a sample. */
static inline bool is_sparse(const uint64_t *bits, size_t words) {
    size_t count = 0;
    for (size_t word = 0; word < words; word += 5)
        count += ones(bits[word]);
    return 5 * count <= 2 * words;
}
