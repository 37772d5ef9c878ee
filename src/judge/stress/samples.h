/* The inputs that `stress` tries. They follow from the seed alone, and keep the statement. */
#pragma once

#include "base/random.h"
#include "problem/builtin/builtin.h"

typedef struct gb_sampler {
    const gb_builtin *problem;
    const gb_statement *statement;
    gb_random random;
    uint64_t drawn;
    uint64_t max_cells; /* if not 0, no sample has more; some grid this small must be allowed */
} gb_sampler;

/* The smallest grids come first. After those, most samples stay small, since a small one costs
 * little and says much; every so often one is larger, up to the statement's limit. */
bool gb_next_sample(gb_sampler *sampler, gb_grid *grid, gb_error *error);
