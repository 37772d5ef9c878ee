/* What every command that takes a set does before and after its own work. */
#pragma once

#include "batch/destination.h"
#include "batch/loop.h"
#include "commands/commands.h"
#include "problems/problem.h"
#include "reports.h"
#include "terminal/progress.h"

typedef struct cli_session {
    const cli_arguments *arguments;
    const gb_problem *problem; /* --problem, or NULL */
    const struct gb_statement *statement;
    gb_set *set;
    gb_gate gate;
    cli_reports reports;
    gb_destination *destination; /* of `run`; else NULL */
    gb_run run;                  /* begun, and without records: see gb_run_add_cases */
    gb_loop_options loop;
    cli_progress progress;
    gb_buffer programs; /* of paths, for the gate */
} cli_session;

/* Checks the shared options, catches interrupts, sets earlier reports aside and finds the cases.
 * The command has checked its own options before, since a mistyped one must touch nothing. */
bool cli_session_open(cli_session *session, const cli_arguments *arguments, bool with_lost_inputs,
                      gb_error *error);
/* For `run`. */
bool cli_session_enter_destination(cli_session *session, uint64_t program_id, gb_error *error);

/* Runs a job over the cases, one record each, then finishes and prints. Returns the exit status. */
int cli_session_run(cli_session *session, gb_job job);

/* Ends the run, writes its reports, prints it if `print`, and returns the exit status. */
int cli_session_finish(cli_session *session, bool print);
/* Always called last, even if opening failed. */
void cli_session_close(cli_session *session);
