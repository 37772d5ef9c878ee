/* Where an answer is wrong: enough to draw it without the files. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    GB_DIFF_MAX_SIDE = 32
};

typedef struct gb_diff {
    uint32_t row, col;  /* the first wrong cell, from 1; it may lie just outside the grid */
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
/* The same, placed around the first wrong cell of an answer of that shape. It holds that cell even
 * if it lies outside. */
gb_diff *gb_diff_around(uint32_t row, uint32_t col, uint32_t rows, uint32_t cols);
