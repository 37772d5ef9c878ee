/* Runs, studies and stress tests, for people. */
#pragma once

#include "judge/stress/stress.h"
#include "report/study/study.h"
#include "result/run.h"
#include "terminal/print.h"

#include <stdio.h>

/* The failures with their causes, then counts and times; for solutions, their table. Follows
 * --quiet, --verbose and --color. */
void cli_print_run(const gb_run *run, const cli_arguments *arguments);

void cli_print_document(const cli_view *view, const gb_document *document);
/* The headline, and the reasons that it leaves out. */
void cli_print_finding(const cli_view *view, const gb_study *study);

/* The cases that deserve a line: failures with their causes and pictures, compile errors, updated
 * files and notes; with --verbose, all. */
void cli_print_cases(const cli_view *view, const gb_run *run);

/* For several solutions, their verdicts case by case. Then, for each, its count, its slowest case
 * and its margin to the time limit. */
bool cli_print_solutions(const cli_view *view, const gb_run *run, gb_error *error);

/* What `stress` shows. */

/* One line on standard error. */
void cli_print_stress_step(const gb_trial *failure);
void cli_print_stress(const cli_view *view, const gb_stress_plan *plan,
                      const gb_stress_result *result, uint64_t elapsed_ns);
