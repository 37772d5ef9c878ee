/* The steps of trying a program on a case, and one thread's means for them. Each step times itself
 * into the record. One that returns false has given the record its status and message. */
#pragma once

#include "judge/program.h"
#include "problems/workspace.h"

typedef struct gb_trial {
    gb_runner *runner;
    gb_workspace *workspace;
    gb_source second_source;
    gb_buffer text;
} gb_trial;

/* A gb_job's open_worker and close_worker. */
void *gb_open_trial(void *context, const gb_cancel *cancel, gb_error *error);
void gb_close_trial(void *worker);

/* Makes the case the programs' input: with a problem its clean form, which the workspace then
 * holds, and otherwise its bytes. */
bool gb_trial_feed(gb_trial *trial, const gb_file *input, const gb_problem *problem,
                   gb_record *record);

/* True if the program kept its limits and exited with 0. gb_runner_output is then its answer. */
bool gb_trial_run(gb_trial *trial, const gb_program *program, const gb_limits *limits,
                  gb_record *record);
