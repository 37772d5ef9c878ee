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

static void differ_from_ramp(const uint32_t *list, size_t count, uint32_t first, uint32_t step,
                             uint64_t *bits) {
    for (size_t start = 0; start <= count; start += 64) {
        uint64_t word = 0;
        for (size_t i = count - start < 64 ? count - start : 64; i-- > 0;)
            word = word << 1 | (list[start + i] != first + (uint32_t)(start + i) * step);
        *bits++ = word;
    }
}

/* Where most words have many marks, listing their columns first is only a detour. */
static void locate(const uint64_t *marks, size_t words, gb_intervals left, gb_intervals right,
                   gb_pairs *found) {
    if (is_sparse(marks, words)) {
        locate_bit_by_bit(marks, words, left, right, found);
        return;
    }
    gb_pairs out = {found->left, found->right, 0};
    for (size_t word = 0; word < words; word++) {
        uint64_t left_skips = left.skips ? left.skips[word] : 0;
        uint64_t right_skips = right.skips ? right.skips[word] : 0;
        for (uint64_t todo = marks[word]; todo; todo &= todo - 1, out.count++) {
            uint64_t mark = todo & -todo, up_to = todo ^ (todo - 1);
            out.left[out.count] =
                left.ranks[word] + ones((left.starts[word] & up_to) ^ (left_skips & mark));
            out.right[out.count] =
                right.ranks[word] + ones((right.starts[word] & up_to) ^ (right_skips & mark));
        }
    }
    *found = out;
}

void gb_fill_scalar(gb_kernels *kernels) {
    fill_text(kernels);
    kernels->deposit = deposit;
    kernels->locate = locate;
    kernels->differ = differ;
    kernels->differ_from_ramp = differ_from_ramp;
    kernels->count = count_ones;
    kernels->rank = rank_words;
    gb_fill_scalar_forest(kernels);
}
