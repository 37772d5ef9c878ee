/* Each overrides what it does better than the tiers below it. */
#pragma once

#include "kernels/kernels.h"

void gb_fill_scalar(gb_kernels *kernels);
void gb_fill_scalar_forest(gb_kernels *kernels);
void gb_fill_avx2(gb_kernels *kernels);
void gb_fill_avx2_lists(gb_kernels *kernels);
void gb_fill_bmi2(gb_kernels *kernels);
void gb_fill_avx512(gb_kernels *kernels);
void gb_fill_avx512_forest(gb_kernels *kernels);
void gb_fill_neon(gb_kernels *kernels);

enum {
    GB_UNITE_ROUNDS = 3
};

/* What every `unite` falls back on. */
void gb_unite_one_by_one(uint32_t *parent, gb_pairs *joins, size_t leave);
