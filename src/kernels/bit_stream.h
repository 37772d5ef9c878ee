/* Consecutive bits, taken from an array of words at any offset. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Two shifts stand for one that may be by 64, which is undefined. */
static inline uint64_t word_at_bit(const uint64_t *bits, size_t at) {
    return bits[at / 64] >> at % 64 | bits[at / 64 + 1] << 1 << (63 - at % 64);
}
