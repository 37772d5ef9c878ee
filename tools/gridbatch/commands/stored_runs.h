/* Reading the operands of `report` and `compare`. */
#pragma once

#include "report/merge.h"
#include "session.h"

/* Adds each --report, sets the earlier ones aside, and reads a run from each operand. Prints what
 * goes wrong, and then returns NULL. */
gb_stored_run *cli_read_runs(const cli_arguments *arguments, const gb_run *run,
                             const gb_study *study, gb_reports *reports);
void cli_free_runs(gb_stored_run *runs, size_t count);
