/* deposit without pdep. In a dense row a bit travels as far as its mask has
 * gaps below it. It does so in six hops, one for each binary digit of that distance, and no two
 * bits meet on the way. That takes no branch, so the compiler vectorises it for each tier. */
#pragma once

#include "kernels/bit_stream.h"
#include "kernels/interval_template.h"

enum {
    HOPS = 6
};

/* Bit c of digits[d] is digit d of the number of gaps below column c. */
static inline void count_gaps(uint64_t mask, uint64_t digits[HOPS]) {
    uint64_t gaps = ~mask << 1;
#pragma GCC unroll 6
    for (int digit = 0; digit < HOPS - 1; digit++) {
        uint64_t odd = gaps;
#pragma GCC unroll 6
        for (int shift = 0; shift < HOPS; shift++)
            odd ^= odd << (1 << shift);
        digits[digit] = odd;
        gaps &= ~odd;
    }
    digits[HOPS - 1] = -gaps; /* at most the 32nd gap is left */
}

static inline uint64_t deposit_word(uint64_t bits, uint64_t mask) {
    uint64_t digits[HOPS];
    count_gaps(mask, digits);
#pragma GCC unroll 6
    for (int digit = HOPS - 1; digit >= 0; digit--)
        bits ^= (bits ^ bits << (1 << digit)) & digits[digit];
    return bits & mask;
}

static void deposit_dense(const uint64_t *bits, const uint64_t *mask, size_t words, uint64_t *out) {
    for (size_t word = 0, at = 0; word < words; word++) {
        uint64_t next = word_at_bit(bits, at);
        at += ones(mask[word]);
        out[word] = next;
    }
    for (size_t word = 0; word < words; word++)
        out[word] = deposit_word(out[word], mask[word]);
}

/* Two bits to a turn, so that most words take just one. */
static void deposit_sparse(const uint64_t *bits, const uint64_t *mask, size_t words,
                           uint64_t *out) {
    for (size_t word = 0, at = 0; word < words; word++) {
        uint64_t next = word_at_bit(bits, at), todo = mask[word], done = 0;
        at += ones(todo);
        do {
            for (int i = 0; i < 2; i++, todo &= todo - 1, next >>= 1)
                done |= todo & -todo & -(next & 1);
        } while (todo);
        out[word] = done;
    }
}

static void deposit(const uint64_t *bits, const uint64_t *mask, size_t words, uint64_t *out) {
    (is_sparse(mask, words) ? deposit_sparse : deposit_dense)(bits, mask, words, out);
}
