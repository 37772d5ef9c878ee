/* One thread's means for reading and writing, and its case at hand. Reuse never changes a result.
 */
#pragma once

#include "problem/problem.h"

typedef struct gb_worker {
    gb_source sources[2];
    gb_sink sink;
    gb_buffer text;
    gb_instance *instance;
    const struct gb_problem_part *part; /* of several problems, the instance's; else NULL */
    struct gb_runner *runner;           /* the judge's, if it runs programs; else NULL */
} gb_worker;

/* `cancel` may be NULL. */
gb_worker *gb_worker_new(const gb_problem *problem, const gb_cancel *cancel, gb_error *error);
void gb_worker_free(void *worker);

/* These take the text that is open in the first source. */
bool gb_worker_read_and_solve(gb_worker *worker, gb_error *error);
bool gb_worker_judge(gb_worker *worker, gb_role role, gb_verdict *verdict, gb_error *error);
/* Replaces `text` with the content. */
bool gb_worker_spell(gb_worker *worker, gb_content content, gb_buffer *text, gb_error *error);
