/* For CPUs whose pdep is fast. */
#include "kernels/bit_stream.h"
#include "kernels/interval_template.h"

#include <immintrin.h>
#include <string.h>

/* A load from the nearest byte gives 57 bits, which is nearly always enough. */
static void deposit(const uint64_t *bits, const uint64_t *mask, size_t words, uint64_t *out) {
    size_t at = 0, excess = 0;
#pragma GCC unroll 8
    for (size_t word = 0; word < words; word++) {
        uint64_t places = mask[word], next;
        /* at / 8 and at % 8, by instructions that need no copy of `at` */
        memcpy(&next, (const char *)bits + _bextr_u64(at, 3, 61), sizeof next);
        out[word] = _pdep_u64(next >> _bextr_u64(at, 0, 3), places);
        size_t count = (size_t)_mm_popcnt_u64(places);
        at += count;
        excess |= count + 64 - 58;
    }
    at = 0;
    for (size_t word = 0; excess >= 64 && word < words; at += ones(mask[word++]))
        out[word] = _pdep_u64(word_at_bit(bits, at), mask[word]);
}

void gb_fill_bmi2(gb_kernels *kernels) {
    kernels->deposit = deposit;
}
