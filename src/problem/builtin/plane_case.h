/* A case of a built-in problem, held as bit planes. */
#pragma once

#include "problem/builtin/builtin.h"
#include "problem/problem.h"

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

/* Parts of a gb_problem_type. Opening fails if GRIDBATCH_KERNEL names a kernel that this CPU lacks.
 */
gb_instance *gb_planes_open(const void *forced, const gb_cancel *cancel, gb_error *error);
void gb_planes_close(gb_instance *instance);
uint64_t gb_planes_input_id(const gb_instance *instance);
bool gb_planes_solve(gb_instance *instance, gb_error *error);
bool gb_planes_write_input(gb_sink *sink, const void *instance, gb_error *error);
bool gb_planes_write_answer(gb_sink *sink, const void *instance, gb_error *error);
bool gb_planes_answer_id(gb_instance *instance, gb_source *source, uint64_t *id);
