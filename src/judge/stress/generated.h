/* Looking for a small failing input among those that the user's generator makes. */
#pragma once

#include "judge/stress/trial.h"

/* All zero to start with. The caller frees both trials. */
typedef struct gb_generated_result {
    uint64_t tried, shrink_runs;
    bool ignores_seed;
    bool found;
    gb_trial original;         /* it has a culprit if it is not the solution that failed */
    gb_trial smallest;         /* no input unless shrinking changed something */
    uint32_t rows[2], cols[2]; /* of those two; 0 if the input is no grid */
    bool minimal;              /* shrinking was not cut short */
} gb_generated_result;

bool gb_stress_generated(const gb_trial_plan *plan, gb_generated_result *result, gb_error *error);
