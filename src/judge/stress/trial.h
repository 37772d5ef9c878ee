/* Trying a solution on one input that is only text, with the user's own programs around it. */
#pragma once

#include "judge/program_jobs.h"

typedef struct gb_trial_plan {
    const gb_program *generator, *reference, *validator; /* the last two may be NULL */
    gb_program_plan solution;
    gb_pipeline pipeline;
    const struct gb_statement *statement; /* of a built-in problem, or NULL */
    uint64_t seed, search_ns;
    unsigned threads;
    const gb_cancel *cancel;
} gb_trial_plan;

/* All zero is empty. */
typedef struct gb_trial {
    uint64_t seed;
    gb_buffer input, answer;
    gb_record record;    /* `skipped` after an interrupt */
    const char *culprit; /* whose failure the record is, unless the solution's: "the generator" */
} gb_trial;

bool gb_trial_generate(const gb_trial_plan *plan, gb_worker *worker, gb_trial *trial);
/* Validates the input, has the reference answer it, and judges the solution. */
void gb_trial_run(const gb_trial_plan *plan, gb_worker *worker, gb_trial *trial);
void gb_trial_free(gb_trial *trial);
