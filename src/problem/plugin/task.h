/* A case of a user's own problem. */
#pragma once

#include "base/arena.h"
#include "grid/regions.h"
#include "grid/text_reader.h"
#include "problem/plugin/blocks.h"
#include "problem/plugin/definition.h"

#include <setjmp.h>
#include <unwind.h>

/* What the user's function has been called for. */
typedef enum gb_purpose_of_call {
    GB_CALLED_TO_SOLVE,
    GB_CALLED_TO_CHECK,
    GB_CALLED_FOR_FIRST_READ
} gb_purpose_of_call;

/* Enough to read an input's grid again, as it was before the plug-in changed it. */
typedef struct gb_grid_read {
    gb_text_place place;
    gb_grid_request request;
    ptrdiff_t rows, cols;
} gb_grid_read;

typedef struct gb_answer_grid {
    gb_byte_grid bytes; /* in one of the blocks; only a size if the cells are integers */
    /* Its place in the answer. Until that is finished, characters are not part of the text. */
    size_t start, end;
    size_t grids_read; /* before it was given */
    bool in_place;     /* by gridbatch_task_grid */
} gb_answer_grid;

struct gridbatch_task {
    gb_instance instance;
    const gb_plugin *problem;
    const struct gb_kernels *kernels;
    gridbatch_input input;
    gb_grid grid;    /* the input, if it has a declared header */
    gb_buffer bytes; /* or else */
    size_t start;    /* of the input among those */
    gb_text_reader reader;
    gb_buffer grids_read; /* of gb_grid_read */

    gb_buffer scratch;
    gb_blocks blocks;
    gb_arena strings;
    gb_grid_search search;

    gb_buffer text;
    gb_buffer answer_grids; /* of gb_answer_grid */
    gb_buffer whole;        /* the text with the grids of characters put in; may be empty */

    gb_purpose_of_call purpose;
    bool broken, explained; /* by memory, misuse or a bad input; by gridbatch_task_fail */
    gb_error cause;         /* says how */
    uintptr_t caller_frame;
    jmp_buf way_out;
    struct _Unwind_Exception unwinding;

    gb_source own_source;
    gb_buffer texts[2]; /* for judging */
};

extern const gb_problem_type gb_own_problem_type;

/* ---- task.c: calling the user's functions, and leaving them ---- */

/* A refused input and a rejected answer are content errors. */
bool gb_task_call_solve(gridbatch_task *task, gb_error *error);
bool gb_task_call_check(gridbatch_task *task, const char *answer, const char *reference,
                        gb_error *error);
/* What `solve` reads first, with an integer as a grid of them. False for anything else. */
bool gb_task_call_for_first_read(gridbatch_task *task, gb_grid_request *request);

/* Makes the case fail, whatever the user's function returns. The first cause stays. Is false. */
bool gb_task_break(gridbatch_task *task, gb_error_kind kind, const char *format, ...)
    GB_PRINTF(3, 4);
bool gb_task_lack_memory(gridbatch_task *task);
/* Does not return if the task is broken, or if `fine` is false; `cause` must then say why. */
void gb_task_require(gridbatch_task *task, bool fine);

/* ---- input.c ---- */

/* Reads the input again if solving has spoiled it. */
bool gb_task_restore_input(gridbatch_task *task, gb_error *error);
/* The grid of the input that belongs to one of the answer; it may lie in `memory`, or have no rows.
 */
gridbatch_grid gb_task_input_grid(gridbatch_task *task, const gb_answer_grid *answer,
                                  gb_buffer *memory);
/* Fills in the input's side of a diff, if there is one, for a grid of the answer. */
void gb_task_draw_input(gridbatch_task *task, const gb_answer_grid *answer, gb_diff *diff);

/* ---- grids.c ---- */

/* Framed, with its cells unset. False if it has broken the task. */
bool gb_task_new_bytes(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols, gb_byte_grid *grid);
/* Whether it can be one that the task has handed out. If not, that breaks the task. */
bool gb_task_accepts(gridbatch_task *task, gridbatch_grid grid);
/* Notes the size of the grid that the latest block has been given. */
void gb_task_settle(gridbatch_task *task, gridbatch_grid grid, size_t further_bytes);

/* ---- answer.c ---- */

bool gb_task_finish_answer(gridbatch_task *task, gb_error *error);
/* The text of the finished answer. */
const char *gb_task_answer(const gridbatch_task *task, size_t *size);
/* NULL unless the answer is one grid of characters and nothing else. */
const gb_answer_grid *gb_task_sole_grid(const gridbatch_task *task);

static inline gb_answer_grid *gb_answer_grids(const gridbatch_task *task, size_t *count) {
    *count = task->answer_grids.size / sizeof(gb_answer_grid);
    return (gb_answer_grid *)(void *)task->answer_grids.data;
}

/* ---- judge.c ---- */

/* A gb_problem_type's `judge`. */
bool gb_task_judge(gb_instance *instance, gb_source *source, gb_role role, gb_verdict *verdict,
                   gb_error *error);
/* For a loaded text that is wrong at the line that the verdict names. If that is a row of one of
 * the answer's grids, the verdict gets its cell and a diff. */
bool gb_task_find_wrong_cell(gridbatch_task *task, const gb_buffer *text, gb_role role,
                             gb_verdict *verdict, gb_error *error);

/* A picture has one character for an integer: its last digit, or '-'. */
static inline char gb_integer_as_cell(int64_t value) {
    return (char)(value < 0 ? '-' : '0' + value % 10);
}
