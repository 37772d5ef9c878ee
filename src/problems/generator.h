/* Making cases. The same recipe gives the same grid on every machine. */
#pragma once

#include "problems/problem.h"

typedef struct gb_recipe {
    const char *kind;
    uint32_t rows, cols;
    uint64_t seed;
    double density;     /* the share of set cells, 0 to 1; negative for the kind's default */
    uint64_t parameter; /* the header's third number, where there is one */
} gb_recipe;

/* The name of the problem's index-th kind, or NULL past the last. */
const char *gb_kind_name(const gb_problem *problem, size_t index);

/* At any size and parameter that the statement allows, the grid keeps all its rules. */
bool gb_generate(const gb_problem *problem, const gb_recipe *recipe, gb_grid *grid,
                 gb_error *error);
