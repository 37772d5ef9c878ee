/* Consecutive bits, taken from or put into an array of words at any offset. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Here and below, two shifts stand for one that may be by 64, which is undefined. */
static inline uint64_t word_at_bit(const uint64_t *bits, size_t at) {
    return bits[at / 64] >> at % 64 | bits[at / 64 + 1] << 1 << (63 - at % 64);
}

typedef struct bit_writer {
    uint64_t *bits;
    size_t at;
    uint64_t open; /* the word that is being filled */
} bit_writer;

/* `next` is zero above its low `count` bits. */
static inline void append_bits(bit_writer *out, uint64_t next, size_t count) {
    size_t word = out->at / 64;
    uint64_t overflow = next >> 1 >> (63 - out->at % 64);
    out->bits[word] = out->open |= next << out->at % 64;
    out->bits[word + 1] = overflow;
    out->at += count;
    out->open = out->at / 64 == word ? out->open : overflow;
}
