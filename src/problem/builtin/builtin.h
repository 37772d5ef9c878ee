/* What each problem's folder provides. Nothing outside src/problems knows a problem by name. */
#pragma once

#include "base/cancel.h"
#include "grid/grid.h"
#include "kernels/kernels.h"

/* What a solver may use beside its planes. It keeps its memory between cases. */
typedef struct gb_scratch {
    const gb_kernels *kernels;
    const gb_cancel *cancel;
    gb_plane planes[3];
    gb_buffer buffers[3];
} gb_scratch;

typedef struct gb_builtin {
    gb_format format;
    const char *title; /* one line for `info` */

    bool (*solve)(const gb_grid *grid, gb_answer *answer, gb_scratch *scratch, gb_error *error);

    /* For a problem with many right answers, else NULL: sets the cells of one row that an answer
     * without foreign cells leaves wrong. */
    void (*check)(const gb_grid *grid, const gb_answer *answer, uint32_t row, uint64_t *faults);
    const char *denial;     /* a well-formed answer that is never right, as "-1"; or NULL */
    const char *fault_name; /* what such a cell is: "left black" */

    const struct gb_statement *statements; /* the first is the default; a NULL name ends them */
    const struct gb_generators *generators;
} gb_builtin;
