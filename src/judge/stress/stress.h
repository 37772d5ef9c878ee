/* Looking for a small input that a program gets wrong. */
#pragma once

#include "judge/program_jobs.h"
#include "planes/plane_case.h"
#include "statement/statement.h"

typedef struct gb_stress_plan {
    const gb_builtin *problem;
    const gb_statement *statement;
    const gb_program *program;
    gb_limits limits;
    uint64_t seed, search_ns;
    const gb_cancel *cancel;
    /* Told of each failing input that is smaller than the last. May be NULL. */
    void (*on_failure)(void *context, const gb_grid *grid, gb_status status);
    void *context;
} gb_stress_plan;

typedef struct gb_stress_result {
    uint64_t tried, shrink_runs;
    uint32_t largest_rows, largest_cols; /* of the largest input that was tried */
    gb_record failure;                   /* `ok` if there is none; the caller resets it */
    uint32_t first_rows, first_cols;     /* before shrinking */
    bool minimal;                        /* shrinking was not cut short */
    bool flaky;                          /* the same input passed when it was tried again */
} gb_stress_result;

/* After a failure, the worker holds the solved case, and the record's diff shows all of
 * it that fits. An interrupt ends the search with what it has. */
bool gb_stress(const gb_stress_plan *plan, gb_worker *worker, gb_stress_result *result,
               gb_error *error);
