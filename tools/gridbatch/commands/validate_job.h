/* The job behind `validate`. */
#pragma once

#include "batch/loop.h"
#include "problem/builtin/builtin.h"
#include "problem/builtin/statement.h"

typedef struct gb_validate_plan {
    const gb_set *set;             /* NULL: one case, on standard input */
    const gb_builtin *problem;     /* NULL: told from each file, and held to its first statement */
    const gb_statement *statement; /* with `problem` */
    size_t most_per_rule;          /* how many places of one violation a message lists */
} gb_validate_plan;

/* The plan must outlive the job. An invalid case's message has a line for each violation. */
gb_job gb_validate_job(gb_validate_plan *plan);

/* Notes on each case that repeats an earlier one, however it is spelled, which that is. */
bool gb_note_duplicates(gb_run *run, gb_error *error);
