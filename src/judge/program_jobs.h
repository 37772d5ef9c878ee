/* The jobs behind `judge` and `run --solution`. */
#pragma once

#include "batch/destination.h"
#include "batch/loop.h"
#include "judge/checker.h"
#include "judge/verdict.h"

typedef struct gb_program_plan {
    const gb_set *set;
    const gb_problem *problem; /* NULL: inputs are just bytes */
    const gb_programs *solutions;
    gb_limits limits;
    gb_comparison comparison;
    gb_checker checker;          /* no program: the comparison decides */
    gb_destination *destination; /* NULL: judge, and write nothing */
    bool update, verify, force;  /* with a destination */
    gb_status sought;            /* unless ok: fail_fast stops each solution at this status alone */
} gb_program_plan;

/* Gives the run its solutions and a record for each of them and each case, and fills those. */
bool gb_run_programs(const gb_program_plan *plan, const gb_loop_options *options, gb_run *run,
                     gb_error *error);
