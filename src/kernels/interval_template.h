/* Plain loops that gain from being compiled for a tier's population count. */
#pragma once

#include "kernels/tiers.h"

static inline uint32_t ones(uint64_t bits) {
    return (uint32_t)__builtin_popcountll(bits);
}

/* Lists the marks of one word, for intervals whose `first` is that of the word. */
static inline void locate_in_word(uint64_t marks, size_t word, gb_intervals upper,
                                  gb_intervals lower, uint32_t *in_upper, uint32_t *in_lower) {
    uint64_t upper_starts = upper.starts[word], upper_skips = upper.skips[word];
    uint64_t lower_starts = lower.starts[word], lower_skips = lower.skips[word];
    for (; marks; marks &= marks - 1) {
        uint64_t mark = marks & -marks, up_to_mark = marks ^ (marks - 1);
        *in_upper++ = upper.first + ones((upper_starts & up_to_mark) ^ (upper_skips & mark));
        *in_lower++ = lower.first + ones((lower_starts & up_to_mark) ^ (lower_skips & mark));
    }
}

static inline size_t locate_bit_by_bit(const uint64_t *marks, size_t words, gb_intervals upper,
                                       gb_intervals lower, uint32_t *in_upper, uint32_t *in_lower) {
    size_t listed = 0;
    for (size_t word = 0; word < words; word++) {
        locate_in_word(marks[word], word, upper, lower, in_upper + listed, in_lower + listed);
        listed += ones(marks[word]);
        upper.first += ones(upper.starts[word]);
        lower.first += ones(lower.starts[word]);
    }
    return listed;
}

static inline size_t count_ones(const uint64_t *bits, size_t words) {
    size_t count = 0;
    for (size_t word = 0; word < words; word++)
        count += ones(bits[word]);
    return count;
}
