/* Where an answer is wrong: enough to draw it without the files. */
#pragma once

#include "base/error.h"

enum {
    GB_DIFF_MAX_SIDE = 32
};

typedef struct gb_diff {
    uint32_t row, col;  /* the first wrong cell, from 1; it may lie outside the grid */
    uint64_t count;     /* wrong cells in the whole answer */
    uint32_t top, left; /* the window's first cell, from 1 */
    uint32_t height, width;
    bool by_checker; /* many answers are right, so a cell that differs need not be wrong */
    /* height * width printable ASCII characters each, row by row. '?' is a foreign character or an
     * absent cell, and a blank lies outside the grid. */
    char *input, *expected, *actual;
} gb_diff;

/* One block with the three windows, released by free(). NULL when memory runs out. */
gb_diff *gb_diff_new(uint32_t height, uint32_t width);

/* Which side of a diff the judged text stands on. The problem's own answer takes the other. */
typedef enum gb_role {
    GB_ROLE_EXPECTED,
    GB_ROLE_OUTPUT
} gb_role;

typedef struct gb_diff_cell {
    char input, own, judged;
} gb_diff_cell;

/* The grids that a window is cut from. `cell` is asked only about places inside them, from 0. */
typedef struct gb_diff_grids {
    uint32_t rows, cols;
    gb_role role;
    gb_diff_cell (*cell)(const void *context, uint32_t row, uint32_t col);
    const void *context;
} gb_diff_grids;

/* The window around the first wrong cell, which may lie outside the grids. `beyond` is what the
 * judged text has from there on, in that case. */
gb_diff *gb_diff_around(const gb_diff_grids *grids, uint32_t row, uint32_t col, const char *beyond);
/* Shows a character of the judged text, if the window holds its place, from 0. */
void gb_diff_put(gb_diff *diff, gb_role role, uint32_t row, uint32_t col, char judged);
/* "row 2, column 3: expected 'x', got 'y'; 5 cells differ". `found` is the judged text's part. */
void gb_diff_explain(const gb_diff *diff, const gb_diff_grids *grids, const char *found,
                     gb_error *reason);
/* The same, given what the own answer has there. */
void gb_diff_word(const gb_diff *diff, gb_role role, const char *own, const char *found,
                  gb_error *reason);
