#include "kernels/tiers.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static gb_kernels tiers[3];
static size_t tier_count;

static gb_kernels *add_tier(const char *name, void (*fill)(gb_kernels *)) {
    gb_kernels *tier = &tiers[tier_count];
    if (tier_count++)
        *tier = tier[-1];
    tier->name = name;
    fill(tier);
    return tier;
}

static void detect(void) {
    add_tier("scalar", gb_fill_scalar);
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
        return;
    gb_kernels *avx2 = add_tier("avx2", gb_fill_avx2);
    /* Before Zen 3, AMD's pdep takes a step for each bit of the mask. */
    if (!__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h"))
        gb_fill_bmi2(avx2);
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vpopcntdq"))
        add_tier("avx512", gb_fill_avx512);
#elif defined(__aarch64__)
    add_tier("neon", gb_fill_neon);
#endif
}

const gb_kernels *gb_kernels_at(size_t index) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, detect);
    return index < tier_count ? &tiers[index] : NULL;
}

const gb_kernels *gb_kernels_choose(gb_error *error) {
    const char *asked = getenv("GRIDBATCH_KERNEL");
    const gb_kernels *tier, *best = NULL;
    for (size_t i = 0; (tier = gb_kernels_at(i)); i++) {
        if (asked && strcmp(asked, tier->name) == 0)
            return tier;
        best = tier;
    }
    if (!asked || !*asked)
        return best;
    gb_error_set(error, GB_ERROR_USAGE, 0, 0,
                 "GRIDBATCH_KERNEL: this CPU has no kernel '%s'; 'gridbatch info' lists its own",
                 asked);
    return NULL;
}
