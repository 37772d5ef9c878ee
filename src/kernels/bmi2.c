/* For CPUs whose pdep and pext are fast. */
#include "kernels/bit_stream.h"
#include "kernels/interval_template.h"

#include <immintrin.h>

static void deposit(const uint64_t *bits, const uint64_t *mask, size_t words, uint64_t *out) {
    for (size_t word = 0, at = 0; word < words; word++) {
        uint64_t next = word_at_bit(bits, at);
        at += ones(mask[word]);
        out[word] = _pdep_u64(next, mask[word]);
    }
}

static void extract(const uint64_t *row, const uint64_t *mask, size_t words, uint64_t *bits) {
    bit_writer out = {.bits = bits};
    for (size_t word = 0; word < words; word++)
        append_bits(&out, _pext_u64(row[word], mask[word]), ones(mask[word]));
}

void gb_fill_bmi2(gb_kernels *kernels) {
    kernels->deposit = deposit;
    kernels->extract = extract;
}
