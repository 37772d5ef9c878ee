#include "problem/diff.h"

#include "base/numbers.h"

#include <stdlib.h>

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

gb_diff *gb_diff_around(uint32_t row, uint32_t col, uint32_t rows, uint32_t cols) {
    rows = GB_MAX(rows, row);
    cols = GB_MAX(cols, col);
    /* Three windows of this width fit an 80-column terminal. */
    gb_diff *diff = gb_diff_new(GB_MIN(rows, 11), GB_MIN(cols, 21));
    if (!diff)
        return NULL;
    diff->row = row;
    diff->col = col;
    diff->top = window_start(row, diff->height, rows);
    diff->left = window_start(col, diff->width, cols);
    return diff;
}
