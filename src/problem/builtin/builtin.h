/* What each problem's folder provides. Nothing outside src/problem knows a problem by name. */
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

/* The limits that a problem's statement sets, which are narrower than what gridbatch solves. */

/* Receives each broken rule. Row and column count from 1; row 0 means the grid as a whole. */
typedef void gb_violation_handler(void *context, uint32_t row, uint32_t col, const char *cause);

typedef struct gb_statement {
    const char *name; /* as given to --problem */
    uint32_t min_side, max_side;
    uint64_t min_parameter, max_parameter;
    uint32_t time_limit_ms, memory_limit_mb;
    /* The rules on the cells themselves, or NULL. */
    void (*check_cells)(const gb_grid *grid, gb_violation_handler *report, void *context);
} gb_statement;

static inline bool gb_statement_allows_side(const gb_statement *statement, uint64_t side) {
    return side >= statement->min_side && side <= statement->max_side;
}

static inline bool gb_statement_allows_parameter(const gb_statement *statement, uint64_t value) {
    return value >= statement->min_parameter && value <= statement->max_parameter;
}

bool gb_statement_allows(const gb_statement *statement, const gb_grid *grid);
