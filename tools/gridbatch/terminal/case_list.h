#pragma once

#include "result/run.h"
#include "terminal/style.h"

/* The cases that deserve a line: failures with their causes and pictures, compile errors, updated
 * files and notes; with --verbose, all. */
void cli_print_cases(const cli_view *view, const gb_run *run);
