/* The files of --report, and the end of every command that has them: no report may pass unless the
 * exit status is 0. */
#pragma once

#include "batch/destination.h"
#include "result/run.h"
#include "usage/tables.h"

typedef struct cli_reports {
    const cli_arguments *arguments;
    gb_report_file *files; /* one for each --report */
} cli_reports;

/* Checks the names, and touches nothing. Close it even after a failure. */
bool cli_reports_open(cli_reports *reports, const cli_arguments *arguments, gb_error *error);
/* Sets the earlier reports aside, but none of the files in `spared`. */
bool cli_reports_set_aside(cli_reports *reports, gb_strings spared, gb_error *error);
void cli_reports_put_back(cli_reports *reports);
/* Asks the gate before any work is done, so that a slip of the hand does not cost the run. */
bool cli_reports_check(const cli_reports *reports, const gb_gate *gate, gb_error *error);
/* Settles the run, writes its reports, prints it if `print`, and returns the exit status.
 * `destination` may be NULL. */
int cli_reports_finish(cli_reports *reports, gb_run *run, const gb_gate *gate,
                       gb_destination *destination, bool print);
void cli_reports_close(cli_reports *reports);
