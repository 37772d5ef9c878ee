/* Looking for a small input that a program gets wrong. */
#pragma once

#include "judge/stress/trial.h"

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
