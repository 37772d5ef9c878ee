/* Looking for a small input that a program gets wrong. */
#pragma once

#include "base/digest.h"
#include "judge/program_jobs.h"
#include "problem/builtin/builtin.h"

/* Making one input, and trying the solution on it. */

typedef struct gb_trial_shape {
    uint32_t rows, cols; /* 0 if the input is not known to be a grid */
    bool of_builtin;     /* only then is the rest set */
    const char *parameter_name;
    uint64_t parameter, set_cells;
} gb_trial_shape;

static inline uint64_t gb_trial_area(const gb_trial_shape *shape) {
    return (uint64_t)shape->rows * shape->cols;
}

/* All zero is empty. */
typedef struct gb_trial {
    uint64_t seed;
    gb_buffer input, answer;
    gb_trial_shape shape;
    gb_record record;    /* `skipped` after an interrupt */
    const char *culprit; /* whose failure the record is, unless the solution's: "the generator" */
} gb_trial;

static inline uint64_t gb_trial_id(const gb_trial *trial) {
    return gb_digest(trial->input.data, trial->input.size, 0);
}

typedef struct gb_stress_plan {
    /* Each may be NULL. Without a generator, the built-in problem's samples are tried. Without a
     * reference, the pipeline's problem answers, unless its inputs are bytes. */
    const gb_program *generator, *reference, *validator;
    const gb_builtin *builtin;
    const gb_statement *statement; /* the built-in problem's */
    gb_program_plan solution;
    gb_pipeline pipeline;
    uint64_t seed, search_ns;
    unsigned threads;
    const gb_cancel *cancel;
    /* Told of each failure that is smaller than the last. May be NULL. */
    void (*on_failure)(const gb_trial *trial);
} gb_stress_plan;

/* Has the generator print the input for the trial's seed. */
bool gb_trial_generate(const gb_stress_plan *plan, gb_worker *worker, gb_trial *trial);
/* Takes the worker's case as the input. */
bool gb_trial_take_case(gb_worker *worker, gb_trial *trial);
/* The reverse: makes the input the worker's case, and solves that. */
bool gb_trial_solve(gb_worker *worker, const gb_trial *trial, gb_error *error);
/* Validates the input, has the reference answer it, and judges the solution. */
void gb_trial_run(const gb_stress_plan *plan, gb_worker *worker, gb_trial *trial);
void gb_trial_free(gb_trial *trial);

typedef enum gb_seeding {
    GB_SEEDING_FINE,
    GB_SEEDING_CONSTANT, /* the generator gives one input for every seed */
    GB_SEEDING_RANDOM    /* it gives different inputs for one seed */
} gb_seeding;

/* All zero to start with. The caller frees both trials. */
typedef struct gb_stress_result {
    uint64_t tried, shrink_runs;
    gb_trial_shape largest; /* that was tried */
    gb_seeding seeding;
    gb_trial original; /* `ok` if nothing failed */
    gb_trial shrunk;   /* `ok` if no smaller input failed */
    bool cut_short;    /* shrinking ran out of time, or was interrupted */
    bool flaky;        /* the smallest failure passed when it was tried again */
} gb_stress_result;

static inline const gb_trial *gb_smallest_failure(const gb_stress_result *result) {
    return result->shrunk.record.status != GB_STATUS_OK ? &result->shrunk : &result->original;
}

/* An interrupt ends it with what it has. */
bool gb_stress(const gb_stress_plan *plan, gb_stress_result *result, gb_error *error);
