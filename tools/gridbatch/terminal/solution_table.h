#pragma once

#include "result/run.h"
#include "terminal/style.h"

/* For several solutions, their verdicts case by case. Then, for each, its count, its slowest case
 * and its margin to the time limit. */
bool cli_print_solutions(const cli_view *view, const gb_run *run, gb_error *error);
