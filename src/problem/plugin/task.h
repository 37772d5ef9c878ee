/* A case of a user's own problem. */
#pragma once

#include "problem/plugin/definition.h"

struct gridbatch_task {
    gb_instance instance;
    const gb_plugin *problem;
    const struct gb_kernels *kernels;
    gb_grid grid;
    gb_buffer bytes; /* the input, if it is no grid */
    gridbatch_input input;
    gb_buffer scratch;

    gb_byte_grid answer; /* has no rows unless the answer is a grid */
    gb_buffer text;
    bool solving;           /* only then may an answer be given */
    bool broken, explained; /* by memory or misuse; by gridbatch_task_fail. `cause` says how */
    gb_error cause;

    gb_source own_source;
    gb_buffer texts[2]; /* for the problem's checker */
};

extern const gb_problem_type gb_own_problem_type;

/* The text of the answer, whether it is a grid or not. */
const char *gb_task_answer(const gridbatch_task *task, size_t *size);
/* Before a call of the user's function, and after it: false unless that returned OK. A status of
 * `rejection` is a content error. */
void gb_task_begin(gridbatch_task *task, bool solving);
bool gb_task_end(gridbatch_task *task, gridbatch_status status, gridbatch_status rejection,
                 gb_error *error);

/* A gb_problem_type's `judge`. */
bool gb_task_judge(gb_instance *instance, gb_source *source, gb_role role, gb_verdict *verdict,
                   gb_error *error);
