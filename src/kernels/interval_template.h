/* Plain loops that gain from being compiled for a tier's population count. */
#pragma once

#include "kernels/tiers.h"

static inline uint32_t ones(uint64_t bits) {
    return (uint32_t)__builtin_popcountll(bits);
}

static inline uint32_t interval_of(gb_intervals row, size_t word, uint64_t marks, bool with_skips) {
    uint64_t counted = row.starts[word] & (marks ^ (marks - 1));
    return row.first + ones(with_skips ? counted ^ (row.skips[word] & marks & -marks) : counted);
}

static inline __attribute__((always_inline)) size_t locate_each(const uint64_t *marks, size_t words,
                                                                gb_intervals left,
                                                                gb_intervals right, gb_pairs found,
                                                                bool with_skips) {
    size_t listed = 0;
    for (size_t word = 0; word < words; word++) {
        /* One turn for no mark as for one, which is easier to predict. */
        uint64_t todo = marks[word];
        do {
            found.left[listed] = interval_of(left, word, todo, with_skips);
            found.right[listed] = interval_of(right, word, todo, with_skips);
            listed += todo != 0;
        } while (todo &= todo - 1);
        left.first += ones(left.starts[word]);
        right.first += ones(right.starts[word]);
    }
    return listed;
}

static inline void locate_bit_by_bit(const uint64_t *marks, size_t words, gb_intervals left,
                                     gb_intervals right, gb_pairs *found) {
    found->count = left.skips ? locate_each(marks, words, left, right, *found, true)
                              : locate_each(marks, words, left, right, *found, false);
}

static inline size_t count_ones(const uint64_t *bits, size_t words) {
    size_t count = 0;
    for (size_t word = 0; word < words; word++)
        count += ones(bits[word]);
    return count;
}

/* Whether visiting the set bits one by one beats working on whole words. */
static inline bool is_sparse(const uint64_t *bits, size_t words) {
    return count_ones(bits, words) <= 2 * words;
}
