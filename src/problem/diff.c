#include "problem/diff.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

gb_diff *gb_diff_new(uint32_t height, uint32_t width) {
    size_t cells = (size_t)height * width;
    gb_diff *diff = calloc(1, sizeof *diff + 3 * cells);
    if (!diff)
        return NULL;
    diff->height = height;
    diff->width = width;
    diff->input = (char *)(diff + 1);
    diff->expected = diff->input + cells;
    diff->actual = diff->expected + cells;
    return diff;
}

/* The first cell of a window of `size` cells around `centre`, all counting from 1. */
static uint32_t window_start(uint32_t centre, uint32_t size, uint32_t limit) {
    return GB_MIN(centre > size / 2 ? centre - size / 2 : 1, limit - size + 1);
}

void gb_diff_put(gb_diff *diff, gb_role role, uint32_t row, uint32_t col, char judged) {
    row -= diff->top - 1;
    col -= diff->left - 1;
    if (row < diff->height && col < diff->width)
        (role == GB_ROLE_EXPECTED ? diff->expected : diff->actual)[row * diff->width + col] =
            judged;
}

gb_diff *gb_diff_around(const gb_diff_grids *grids, uint32_t row, uint32_t col,
                        const char *beyond) {
    uint32_t rows = GB_MAX(grids->rows, row);
    uint32_t cols = GB_MAX(grids->cols, *beyond ? col - 1 + (uint32_t)strlen(beyond) : col);
    /* Three windows of this width fit an 80-column terminal. */
    gb_diff *diff = gb_diff_new(GB_MIN(rows, 11), GB_MIN(cols, 21));
    if (!diff)
        return NULL;
    diff->row = row;
    diff->col = col;
    diff->top = window_start(row, diff->height, rows);
    diff->left = window_start(col, diff->width, cols);
    for (uint32_t i = 0; i < diff->height * diff->width; i++) {
        uint32_t y = diff->top - 1 + i / diff->width, x = diff->left - 1 + i % diff->width;
        gb_diff_cell cell = y < grids->rows && x < grids->cols ? grids->cell(grids->context, y, x)
                                                               : (gb_diff_cell){' ', ' ', ' '};
        diff->input[i] = cell.input;
        diff->expected[i] = diff->actual[i] = cell.own;
        gb_diff_put(diff, grids->role, y, x, cell.judged);
    }
    for (uint32_t i = 0; beyond[i]; i++)
        gb_diff_put(diff, grids->role, row - 1, col - 1 + i, beyond[i]);
    return diff;
}

void gb_diff_explain(const gb_diff *diff, const gb_diff_grids *grids, const char *found,
                     gb_error *reason) {
    char own[32];
    if (diff->row > grids->rows || diff->col > grids->cols)
        snprintf(own, sizeof own, "the end of the %s", diff->row > grids->rows ? "file" : "line");
    else
        snprintf(own, sizeof own, "'%c'",
                 grids->cell(grids->context, diff->row - 1, diff->col - 1).own);
    gb_diff_word(diff, grids->role, own, found, reason);
}

void gb_diff_word(const gb_diff *diff, gb_role role, const char *own, const char *found,
                  gb_error *reason) {
    bool is_expected = role == GB_ROLE_EXPECTED;
    gb_error_set(reason, GB_ERROR_CONTENT, diff->row, diff->col,
                 "row %" PRIu32 ", column %" PRIu32 ": expected %s, got %s; %" PRIu64 " %s",
                 diff->row, diff->col, is_expected ? found : own, is_expected ? own : found,
                 diff->count, diff->count == 1 ? "cell differs" : "cells differ");
}
