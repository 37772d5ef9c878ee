/* The job behind `gen`. */
#pragma once

#include "batch/loop.h"
#include "problem/builtin/generator.h"
#include "problem/builtin/statement.h"

typedef struct gb_gen_plan {
    const gb_builtin *problem;
    const gb_statement *statement;
    gb_recipe recipe; /* with a NULL kind, only its seed counts: the statement's contest set */
    size_t count;     /* of cases, with a kind */
    const char *directory;
    bool gzip, force;
} gb_gen_plan;

/* Gives the run a record for each case, named by the path of its files without their ending.
 * Without `force`, a usage error if any of those files exists. */
bool gb_gen_add_cases(const gb_gen_plan *plan, gb_run *run, gb_error *error);

/* The plan must outlive the job. */
gb_job gb_gen_job(gb_gen_plan *plan);
