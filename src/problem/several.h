/* Several problems as one: a case's name tells which of them it belongs to. */
#pragma once

#include "problem/worker.h"

typedef struct gb_problem_part {
    const char *glob; /* as for --only */
    gb_problem problem;
    uint64_t id; /* of its code */
} gb_problem_part;

typedef struct gb_several {
    const gb_problem_part *parts; /* the first that matches takes a case */
    size_t count;
    gb_problem_type type; /* its own */
} gb_several;

/* Its instances can do nothing before gb_worker_turn_to. `several` must outlive it. */
gb_problem gb_several_problems(gb_several *several, const char *name);
/* The problem of the case of that name: `problem` itself unless that is several. NULL if none. */
const gb_problem *gb_problem_of_case(const gb_problem *problem, const char *name);
/* Gives a worker of `problem` an instance for the case of that name. */
bool gb_worker_turn_to(gb_worker *worker, const gb_problem *problem, const char *name,
                       gb_error *error);
