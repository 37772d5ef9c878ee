#include <arm_neon.h>
#include <stdint.h>

static inline uint8x16_t own_bit(void) {
    return vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
}

static inline uint64_t match(const char *text, char wanted) {
    uint8x16_t parts[4];
    for (int i = 0; i < 4; i++) {
        uint8x16_t bytes = vld1q_u8((const uint8_t *)text + 16 * i);
        parts[i] = vandq_u8(vceqq_u8(bytes, vdupq_n_u8((uint8_t)wanted)), own_bit());
    }
    /* Three rounds of pairwise sums fold each eight bytes into one. */
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

/* The i-th sixteen bits, as bytes of 0 or -1. */
static inline uint8x16_t bits_to_bytes(uint64_t bits, int i) {
    uint8x16_t owners = vcombine_u8(vdup_n_u8((uint8_t)(2 * i)), vdup_n_u8((uint8_t)(2 * i + 1)));
    return vtstq_u8(vqtbl1q_u8(vreinterpretq_u8_u64(vdupq_n_u64(bits)), owners), own_bit());
}

static inline void spell(uint64_t low, uint64_t high, const char cells[3], char *text) {
    for (int i = 0; i < 4; i++) {
        uint8x16_t bytes = vbslq_u8(bits_to_bytes(low, i), vdupq_n_u8((uint8_t)cells[1]),
                                    vdupq_n_u8((uint8_t)cells[0]));
        bytes = vbslq_u8(bits_to_bytes(high, i), vdupq_n_u8((uint8_t)cells[2]), bytes);
        vst1q_u8((uint8_t *)text + 16 * i, bytes);
    }
}

static inline uint64_t copy_word(const char *text, const uint8_t cells[16], char *copy) {
    const uint8x16_t by_high = vcombine_u8(vget_low_u8(own_bit()), vdup_n_u8(0));
    uint8_t known[64];
    for (int at = 0; at < 64; at += 16) {
        uint8x16_t bytes = vld1q_u8((const uint8_t *)text + at);
        vst1q_u8((uint8_t *)copy + at, bytes);
        vst1q_u8(known + at, vandq_u8(vqtbl1q_u8(vld1q_u8(cells), vandq_u8(bytes, vdupq_n_u8(15))),
                                      vqtbl1q_u8(by_high, vshrq_n_u8(bytes, 4))));
    }
    return match((const char *)known, 0);
}

#include "kernels/text_template.h"

void gb_fill_neon(gb_kernels *kernels) {
    fill_text(kernels);
}
