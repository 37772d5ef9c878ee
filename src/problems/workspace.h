/* One thread's memory, and the steps that take a case through it: read, solve, write or judge.
 * Reuse never changes a result. Errors do not name the file: the caller knows it. */
#pragma once

#include "grid/diff.h"
#include "io/sink.h"
#include "io/source.h"
#include "problems/problem.h"

typedef struct gb_workspace {
    gb_source source;
    gb_sink sink;
    const gb_problem *problem; /* of the case at hand; whoever fills `grid` by hand sets it */
    gb_grid grid;
    unsigned title_lines; /* skipped above the header */
    gb_answer answer;     /* gridbatch's own */
    gb_answer candidate;  /* the one that was last judged */
    gb_plane faults;
    gb_scratch scratch;
} gb_workspace;

/* Fails if GRIDBATCH_KERNEL names a kernel that this CPU lacks. `cancel` may be NULL. */
gb_workspace *gb_workspace_new(const gb_cancel *cancel, gb_error *error);
void gb_workspace_free(gb_workspace *workspace);

/* Reads the case from `source`, open as GB_SOURCE_TEXT. A NULL problem is told from the content. */
bool gb_workspace_read(gb_workspace *workspace, const gb_problem *problem, gb_error *error);
bool gb_workspace_solve(gb_workspace *workspace, gb_error *error);

/* The clean form of the case, and the text of its answer. */
gb_content gb_workspace_input(const gb_workspace *workspace);
gb_content gb_workspace_answer(const gb_workspace *workspace);

/* The gb_answer_id of the text in `source`, read as an answer to the case at hand. False unless it
 * is, byte for byte, how gridbatch would write some answer. */
bool gb_workspace_identify_clean_answer(gb_workspace *workspace, uint64_t *id);

/* Which side of a diff the judged text stands on. gridbatch's own answer takes the other. */
typedef enum gb_role {
    GB_ROLE_EXPECTED,
    GB_ROLE_OUTPUT
} gb_role;

typedef struct gb_verdict {
    bool right;
    bool malformed;  /* wrong, and not even of an answer's shape and characters */
    gb_error reason; /* if wrong: the cause, with its line and column in the text */
    gb_diff *diff;   /* if wrong, and not only in its header; the caller frees it */
} gb_verdict;

/* Judges the text in `source`, open as GB_SOURCE_TEXT, as an answer to the solved case. Returns
 * false only if no verdict was reached: the text was unreadable or memory ran out. */
bool gb_workspace_judge(gb_workspace *workspace, gb_role role, gb_verdict *verdict,
                        gb_error *error);

/* After a verdict: sets `faults` to the cells that make `candidate` wrong. */
bool gb_workspace_mark_faults(gb_workspace *workspace, gb_error *error);
