/* The built-in problems. Nothing outside this folder knows one by name. */
#pragma once

#include "grid/case_reader.h"
#include "problem/builtin/builtin.h"
#include "problem/problem.h"

/* A case of a built-in problem, held as bit planes. */

typedef struct gb_plane_case {
    gb_instance instance;
    const gb_builtin *forced;  /* NULL: each file tells its problem */
    const gb_builtin *builtin; /* of the case at hand; whoever fills `grid` by hand sets it */
    gb_grid grid;
    gb_answer answer;    /* gridbatch's own */
    gb_answer candidate; /* the one that was last judged */
    gb_plane faults;
    gb_scratch scratch;
} gb_plane_case;

/* For the code that makes, validates and draws cases of the built-in problems. */
static inline gb_plane_case *gb_planes_of(gb_instance *instance) {
    return (gb_plane_case *)instance;
}

bool gb_planes_solve(gb_instance *instance, gb_error *error);

/* A file that fits several problems belongs to the first. */
extern const gb_builtin *const gb_builtins[];
extern const size_t gb_builtin_count;
extern const gb_formats gb_builtin_formats;

/* Finds a problem by the name of one of its statements, and that statement unless it is NULL. */
const gb_builtin *gb_builtin_find(const char *name, const struct gb_statement **statement,
                                  gb_error *error);
/* With NULL, each file tells its own problem. */
gb_problem gb_builtin_problem(const gb_builtin *builtin);
/* Both in one, and `name` may be NULL too. */
bool gb_problem_named(const char *name, gb_problem *problem, gb_error *error);

/* Judging a grid answer in bit planes: against gridbatch's own, or by the problem's checker. */

/* A gb_problem_type's `judge`. */
bool gb_judge_cells(gb_instance *instance, gb_source *source, gb_role role, gb_verdict *verdict,
                    gb_error *error);
/* After a verdict: sets `faults` to the cells that make `candidate` wrong. */
bool gb_mark_wrong_cells(gb_plane_case *planes, gb_error *error);
