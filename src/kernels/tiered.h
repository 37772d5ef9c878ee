/* Plain loops over words, left to the compiler to vectorise for each tier.
 *
 *   GB_TIERED(bool, stage, (thing *t), (t))
 *
 * follows the definition of `stage`, and makes stage_for[kernels->tier] a copy of it, with all that
 * it calls in this file, compiled for that tier. */
#pragma once

#include "kernels/kernels.h"

#if defined(__x86_64__)

#define GB_AVX2_FEATURES "avx2,bmi,bmi2,popcnt"
#define GB_AVX512_FEATURES GB_AVX2_FEATURES ",avx512bw,avx512vl,avx512vbmi2,avx512vpopcntdq"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists. */
#define GB_TIERED(type, name, parameters, arguments)                                               \
    __attribute__((flatten, target(GB_AVX2_FEATURES))) static type name##_avx2 parameters {        \
        return name arguments;                                                                     \
    }                                                                                              \
    __attribute__((flatten, target(GB_AVX512_FEATURES))) static type name##_avx512 parameters {    \
        return name arguments;                                                                     \
    }                                                                                              \
    static type(*const name##_for[]) parameters = {name, name##_avx2, name##_avx512}

#else

#define GB_TIERED(type, name, parameters, arguments)                                               \
    static type(*const name##_for[]) parameters = {name}
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
