/* Whether an output is right, where no checker is named. */
#pragma once

#include "judge/text_compare.h"
#include "judge/trial.h"

typedef enum gb_compare_mode {
    GB_COMPARE_LINES,
    GB_COMPARE_TOKENS,
    GB_COMPARE_EXACT
} gb_compare_mode;

typedef struct gb_comparison {
    gb_compare_mode mode;
    gb_token_rules tokens;
} gb_comparison;

/* Holds `output` against the case's expected file, as a step of trial.h. With a problem, the
 * workspace holds the solved case, whose answer stands in for the expected file. */
bool gb_trial_compare(gb_trial *trial, const gb_case *item, const gb_problem *problem,
                      const gb_comparison *comparison, const gb_file *output, gb_record *record);
