/* The job behind `run` and `verify`. */
#pragma once

#include "batch/destination.h"
#include "batch/loop.h"
#include "problems/problem.h"

typedef struct gb_solve_plan {
    const gb_set *set;
    const gb_problem *problem;   /* NULL: told from each file */
    gb_destination *destination; /* NULL: write nothing */
    bool update;                 /* the destination is the expected files */
    bool verify;
    const char *outputs; /* with `verify`: a directory of outputs to judge; or NULL */
} gb_solve_plan;

/* The plan must outlive the job. */
gb_job gb_solve_job(gb_solve_plan *plan);

/* The program_id of gridbatch's own solvers. */
uint64_t gb_own_program_id(void);
