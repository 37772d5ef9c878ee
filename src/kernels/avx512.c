/* Ice Lake, Zen 4 and later. */
#include <immintrin.h>
#include <stdint.h>

static inline uint64_t match(const char *text, char wanted) {
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(text), _mm512_set1_epi8(wanted));
}

static inline void spell(uint64_t low, uint64_t high, const char cells[3], char *text) {
    __m512i bytes =
        _mm512_mask_blend_epi8(low, _mm512_set1_epi8(cells[0]), _mm512_set1_epi8(cells[1]));
    _mm512_storeu_si512(text, _mm512_mask_blend_epi8(high, bytes, _mm512_set1_epi8(cells[2])));
}

#include "kernels/interval_template.h"
#include "kernels/text_template.h"

/* For each marked column of a word, the starts that it counts: one byte each, packed to the front.
 */
static inline __m512i count_starts(uint64_t marks, uint64_t starts, uint64_t skips) {
    const __m512i earlier_bytes = _mm512_setr_epi64(0, 0xff, 0xffff, 0xffffff, 0xffffffff,
                                                    0xffffffffff, 0xffffffffffff, 0xffffffffffffff);
    const __m512i own_byte = _mm512_setr_epi64(
        0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303, 0x0404040404040404,
        0x0505050505050505, 0x0606060606060606, 0x0707070707070707);
    const __m512i first_byte = _mm512_set4_epi64(0x0808080808080808, 0, 0x0808080808080808, 0);
    const __m512i up_to_own_bit = _mm512_set1_epi64((long long)0xff7f3f1f0f070301);

    __m512i all = _mm512_set1_epi64((long long)starts);
    __m512i before = _mm512_shuffle_epi8(_mm512_popcnt_epi64(all & earlier_bytes), first_byte);
    __m512i within = _mm512_popcnt_epi8(_mm512_shuffle_epi8(all, own_byte) & up_to_own_bit);
    __m512i counts = _mm512_add_epi8(before, within);
    counts = _mm512_mask_sub_epi8(counts, skips, counts, _mm512_set1_epi8(1));
    return _mm512_mask_compress_epi8(counts, marks, counts);
}

static inline void store_widened(__m512i counts, uint32_t listed, uint32_t first, uint32_t *out) {
    __m512i base = _mm512_set1_epi32((int)first);
#define STORE_QUARTER(i)                                                                           \
    _mm512_storeu_si512(                                                                           \
        out + 16 * (i),                                                                            \
        _mm512_add_epi32(base, _mm512_cvtepu8_epi32(_mm512_extracti32x4_epi32(counts, i))))
    STORE_QUARTER(0);
    if (listed > 16) {
        STORE_QUARTER(1);
        if (listed > 32) {
            STORE_QUARTER(2);
            STORE_QUARTER(3);
        }
    }
}

static size_t locate(const uint64_t *marks, size_t words, gb_intervals upper, gb_intervals lower,
                     uint32_t *in_upper, uint32_t *in_lower) {
    size_t listed = 0;
    for (size_t word = 0; word < words; word++) {
        uint64_t marked = marks[word], upper_starts = upper.starts[word];
        uint64_t lower_starts = lower.starts[word];
        store_widened(count_starts(marked, upper_starts, upper.skips[word]), ones(marked),
                      upper.first, in_upper + listed);
        store_widened(count_starts(marked, lower_starts, lower.skips[word]), ones(marked),
                      lower.first, in_lower + listed);
        listed += ones(marked);
        upper.first += ones(upper_starts);
        lower.first += ones(lower_starts);
    }
    return listed;
}

void gb_fill_avx512(gb_kernels *kernels) {
    fill_text(kernels);
    kernels->locate = locate;
    kernels->count = count_ones;
}
