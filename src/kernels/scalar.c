/* The portable tier: eight characters to a 64-bit word. */
#include <stdint.h>
#include <string.h>

#define EACH_BYTE UINT64_C(0x0101010101010101)

static inline uint64_t little_endian(uint64_t bytes) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? bytes : __builtin_bswap64(bytes);
}

static inline uint64_t match(const char *text, char wanted) {
    uint64_t bits = 0;
    for (int i = 0; i < 8; i++) {
        uint64_t bytes;
        memcpy(&bytes, text + 8 * i, 8);
        bytes = little_endian(bytes) ^ EACH_BYTE * (unsigned char)wanted;
        uint64_t nonzero = ((bytes & EACH_BYTE * 0x7f) + EACH_BYTE * 0x7f) | bytes;
        /* The product gathers each byte's top bit in the top byte. */
        bits |= (~nonzero & EACH_BYTE * 0x80) * UINT64_C(0x0002040810204081) >> 56 << 8 * i;
    }
    return bits;
}

/* The low eight bits, as bytes of 0 or 1. */
static inline uint64_t bits_to_bytes(uint64_t bits) {
    uint64_t own_bit = (bits & 0xff) * EACH_BYTE & UINT64_C(0x8040201008040201);
    return (own_bit + EACH_BYTE * 0x7f) >> 7 & EACH_BYTE;
}

static inline void spell(uint64_t low, uint64_t high, const char cells[3], char *text) {
    for (int i = 0; i < 8; i++, low >>= 8, high >>= 8) {
        uint64_t bytes = EACH_BYTE * (unsigned char)cells[0] ^
                         bits_to_bytes(low) * (unsigned char)(cells[0] ^ cells[1]) ^
                         bits_to_bytes(high) * (unsigned char)(cells[1] ^ cells[2]);
        bytes = little_endian(bytes);
        memcpy(text + 8 * i, &bytes, 8);
    }
}

static inline uint64_t copy_word(const char *text, const uint8_t cells[16], char *copy) {
    uint64_t known = 0;
    for (int i = 0; i < 64; i++) {
        unsigned character = (unsigned char)(copy[i] = text[i]);
        known |= (uint64_t)(cells[character % 16] >> character / 16 & 1) << i;
    }
    return ~known;
}

#include "kernels/deposit_template.h"
#include "kernels/text_template.h"

static void differ(gb_pairs pairs, uint64_t *bits) {
    for (size_t start = 0; start <= pairs.count; start += 64) {
        uint64_t word = 0;
        for (size_t i = pairs.count - start < 64 ? pairs.count - start : 64; i-- > 0;)
            word = word << 1 | (pairs.left[start + i] != pairs.right[start + i]);
        *bits++ = word;
    }
}

void gb_fill_scalar(gb_kernels *kernels) {
    fill_text(kernels);
    fill_deposit(kernels);
    kernels->locate = locate_bit_by_bit;
    kernels->differ = differ;
    kernels->count = count_ones;
    gb_fill_scalar_forest(kernels);
}
