/* SplitMix64: the same seed gives the same numbers on every machine. */
#pragma once

#include <stdint.h>

typedef struct gb_random {
    uint64_t state;
} gb_random;

static inline uint64_t gb_random_next(gb_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/* A number from 0 to bound - 1. */
static inline uint32_t gb_random_below(gb_random *random, uint32_t bound) {
    return (uint32_t)(((gb_random_next(random) >> 32) * bound) >> 32);
}
