/* deposit and extract without pdep and pext. In a dense row a bit travels as far as its mask has
 * gaps below it. It does so in six hops, one for each binary digit of that distance, and no two
 * bits meet on the way. That takes no branch, so the compiler vectorises it for each tier. */
#pragma once

#include "base/numbers.h"
#include "kernels/bit_stream.h"
#include "kernels/interval_template.h"

enum {
    HOPS = 6,
    EXTRACTED_AT_ONCE = 32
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

static inline uint64_t extract_word(uint64_t bits, uint64_t mask) {
    uint64_t digits[HOPS];
    count_gaps(mask, digits);
    bits &= mask;
#pragma GCC unroll 6
    for (int digit = 0; digit < HOPS; digit++)
        bits = (bits & ~digits[digit]) | (bits & digits[digit]) >> (1 << digit);
    return bits;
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

static void extract_dense(const uint64_t *row, const uint64_t *mask, size_t words, uint64_t *bits) {
    bit_writer out = {.bits = bits};
    for (size_t start = 0; start < words; start += EXTRACTED_AT_ONCE) {
        uint64_t extracted[EXTRACTED_AT_ONCE];
        size_t count = GB_MIN(words - start, (size_t)EXTRACTED_AT_ONCE);
        for (size_t i = 0; i < count; i++)
            extracted[i] = extract_word(row[start + i], mask[start + i]);
        for (size_t i = 0; i < count; i++)
            append_bits(&out, extracted[i], ones(mask[start + i]));
    }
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

static void extract_sparse(const uint64_t *row, const uint64_t *mask, size_t words,
                           uint64_t *bits) {
    bit_writer out = {.bits = bits};
    for (size_t word = 0; word < words; word++) {
        uint64_t done = 0;
        for (uint64_t todo = mask[word] & row[word]; todo; todo &= todo - 1)
            done |= UINT64_C(1) << ones(mask[word] & ((todo & -todo) - 1));
        append_bits(&out, done, ones(mask[word]));
    }
}

static void deposit(const uint64_t *bits, const uint64_t *mask, size_t words, uint64_t *out) {
    (is_sparse(mask, words) ? deposit_sparse : deposit_dense)(bits, mask, words, out);
}

static void extract(const uint64_t *row, const uint64_t *mask, size_t words, uint64_t *bits) {
    (is_sparse(mask, words) ? extract_sparse : extract_dense)(row, mask, words, bits);
}

static void fill_deposit(gb_kernels *kernels) {
    kernels->deposit = deposit;
    kernels->extract = extract;
}
