#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline __m256i load(const void *bytes) {
    return _mm256_loadu_si256(bytes);
}

static inline uint64_t match(const char *text, char wanted) {
    __m256i all = _mm256_set1_epi8(wanted);
    uint32_t first = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(text), all));
    uint32_t second = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(text + 32), all));
    return first | (uint64_t)second << 32;
}

static inline void store_mask(__m256i bytes, uint64_t *words, size_t half) {
    int mask = _mm256_movemask_epi8(bytes);
    memcpy((char *)words + half * sizeof mask, &mask, sizeof mask);
}

/* Taking a mask out of a vector is the slow step, so foreign characters are gathered in one. */
#define GB_OWN_PACK_WORDS
static inline __attribute__((always_inline)) bool
pack_words(const char *text, size_t words, const char cells[3], uint64_t *low, uint64_t *high) {
    __m256i known = _mm256_set1_epi8(-1);
#pragma GCC unroll 4
    for (size_t half = 0; half < 2 * words; half++) {
        __m256i bytes = load(text + 32 * half);
        __m256i set = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(cells[1]));
        if (high) {
            __m256i threes = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(cells[2]));
            store_mask(threes, high, half);
            set |= threes;
        }
        store_mask(set, low, half);
        known &= set | _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(cells[0]));
    }
    return _mm256_movemask_epi8(known) == -1;
}

/* For the low or the high 32 bits, a byte each: `value` if the bit is set, else 0. The sign
 * instruction negates where the bit is its byte's last, which the first use of it makes up for. */
static inline __m256i where_set(uint64_t bits, int half, char value) {
    const __m256i own_bit = _mm256_set1_epi64x((long long)0x8040201008040201);
    const __m256i owners = _mm256_add_epi8(
        _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303),
        _mm256_set1_epi8((char)(4 * half)));
    __m256i own_byte = _mm256_shuffle_epi8(_mm256_set1_epi64x((long long)bits), owners);
    return _mm256_sign_epi8(_mm256_sign_epi8(_mm256_set1_epi8(value), own_bit), own_byte & own_bit);
}

static inline void spell(uint64_t low, uint64_t high, const char cells[3], char *text) {
    for (int half = 0; half < 2; half++) {
        __m256i bytes =
            _mm256_set1_epi8(cells[0]) ^ where_set(low, half, (char)(cells[0] ^ cells[1]));
        /* The compiler does not see through the shuffle that a constant 0 changes nothing. */
        if (!__builtin_constant_p(high) || high)
            bytes ^= where_set(high, half, (char)(cells[1] ^ cells[2]));
        _mm256_storeu_si256((void *)(text + 32 * half), bytes);
    }
}

/* A shuffle gives 0 for a byte with its top bit set, so those are foreign too. */
static inline uint64_t copy_word(const char *text, const uint8_t cells[16], char *copy) {
    const __m256i by_low = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)cells));
    const __m256i by_high = _mm256_set1_epi64x((long long)0x8040201008040201);
    uint64_t foreign = 0;
    for (int at = 0; at < 64; at += 32) {
        __m256i bytes = load(text + at), high = _mm256_srli_epi16(bytes, 4) & _mm256_set1_epi8(15);
        __m256i known = _mm256_shuffle_epi8(by_low, bytes) & _mm256_shuffle_epi8(by_high, high);
        _mm256_storeu_si256((void *)(copy + at), bytes);
        foreign |= (uint64_t)(uint32_t)_mm256_movemask_epi8(
                       _mm256_cmpeq_epi8(known, _mm256_setzero_si256()))
                   << at;
    }
    return foreign;
}

#include "kernels/deposit_template.h"
#include "kernels/text_template.h"

void gb_fill_avx2(gb_kernels *kernels) {
    kernels->tier = GB_TIER_AVX2;
    fill_text(kernels);
    kernels->deposit = deposit;
    gb_fill_avx2_lists(kernels);
}
