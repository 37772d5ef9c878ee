/* From a command line to a driver, and from a finished run to the terminal and the exit status. */
#pragma once

#include "batch/driver.h"
#include "output/reports.h"
#include "package/package.h"
#include "report/study/study.h"
#include "terminal/progress.h"
#include "usage/parse.h"
#include "usage/tables.h"

typedef struct cli_session {
    const cli_arguments *arguments;
    const struct gb_statement *statement; /* of --problem, or NULL */
    gb_driver driver;
    gb_packages packages;
    cli_progress progress;
    gb_buffer programs; /* of paths, for the gate */
} cli_session;

static inline bool cli_answers_by_program(const cli_arguments *arguments) {
    return arguments->command == CLI_JUDGE || arguments->solutions.count ||
           arguments->program.count;
}

/* With the settings of the command line, and no problem yet. Interrupts are caught from now on. */
gb_driver cli_driver_of(const cli_arguments *arguments);
/* Opens the driver, has `work` fill its records, and finishes. Returns the exit status. The command
 * has checked its own options before, since a mistyped one must touch nothing. */
int cli_run_session(const cli_arguments *arguments,
                    bool (*work)(cli_session *session, void *context, gb_error *error),
                    void *context);

/* Adds each --report, of the study or else the run, and touches nothing. */
bool cli_add_reports(const cli_arguments *arguments, const gb_run *run, const gb_study *study,
                     gb_reports *reports, gb_error *error);
/* For a run whose reports are written: prints it, and returns the exit status. If printing fails or
 * a signal came, the reports are written again, since none may pass unless the status is 0. */
int cli_conclude(const cli_arguments *arguments, gb_reports *reports, const gb_gate *gate,
                 gb_run *run);
