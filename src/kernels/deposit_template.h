/* deposit and extract, for a tier that has defined them on one word:
 *   uint64_t deposit_word(uint64_t bits, uint64_t mask), extract_word(uint64_t bits, uint64_t mask)
 */
#pragma once

#include "kernels/interval_template.h"

static void deposit(const uint64_t *bits, const uint64_t *mask, size_t words, uint64_t *out) {
    for (size_t word = 0, at = 0; word < words; word++) {
        /* Two shifts, since one by 64 is undefined. */
        uint64_t next = bits[at / 64] >> at % 64 | bits[at / 64 + 1] << 1 << (63 - at % 64);
        at += ones(mask[word]);
        out[word] = deposit_word(next, mask[word]);
    }
}

static void extract(const uint64_t *row, const uint64_t *mask, size_t words, uint64_t *bits) {
    uint64_t open = 0; /* the word that is being filled */
    for (size_t word = 0, at = 0; word < words; word++) {
        uint64_t next = extract_word(row[word], mask[word]);
        uint64_t overflow = next >> 1 >> (63 - at % 64);
        bits[at / 64] = open |= next << at % 64;
        bits[at / 64 + 1] = overflow;
        size_t after = at + ones(mask[word]);
        open = after / 64 == at / 64 ? open : overflow;
        at = after;
    }
}

static void fill_deposit(gb_kernels *kernels) {
    kernels->deposit = deposit;
    kernels->extract = extract;
}
