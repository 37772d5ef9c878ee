/* Making a failing input smaller. */
#pragma once

#include "problem/builtin/statement.h"

/* The time that shrinking gets, unless the search had more. */
#define GB_LEAST_SHRINK_NS UINT64_C(30000000000)

typedef enum gb_probe_result {
    GB_PROBE_PASSES,
    GB_PROBE_FAILS, /* in the same way as the input that is being shrunk */
    GB_PROBE_STOP
} gb_probe_result;

typedef struct gb_shrinker {
    const gb_statement *statement; /* NULL for a grid of bytes, which has an own format */
    gb_grid *candidate;            /* filled for each probe; the statement allows it */
    gb_probe_result (*probe)(void *context);
    void *context;
    char blank; /* what a cleared byte becomes */
} gb_shrinker;

/* Removes rows and columns, clears cells and lowers the parameter, until no such step keeps the
 * failure or a probe says to stop. `grid` is always the last candidate that failed. */
bool gb_shrink(const gb_shrinker *shrinker, gb_grid *grid, gb_error *error);

bool gb_grid_copy(gb_grid *grid, const gb_grid *original, gb_error *error);
