/* Asking somebody's checker about an output. */
#pragma once

#include "judge/protocol.h"
#include "judge/trial.h"

typedef struct gb_checker {
    const gb_program *program;
    const gb_protocol *protocol;
} gb_checker;

extern const gb_limits gb_checker_limits;

/* A step of trial.h, for the output of the last run. With a problem, the workspace holds the solved
 * case. Without one, an empty file stands in for an absent expected file. */
bool gb_trial_check(gb_trial *trial, const gb_case *item, const gb_problem *problem,
                    const gb_checker *checker, gb_record *record);
