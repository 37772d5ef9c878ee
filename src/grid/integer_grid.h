/* A grid of integers in a buffer, laid out like a grid of characters with its frame. */
#pragma once

#include "base/buffer.h"
#include "gridbatch/gridbatch.h"

/* Makes room for the grid and `further` integers after its frame, keeping the content. */
bool gb_integer_grid_reserve(gb_buffer *memory, size_t rows, size_t cols, size_t further,
                             gridbatch_grid *grid, gb_error *error);
void gb_integer_grid_frame(gridbatch_grid grid, int64_t value);
/* Gives the cells and the frame a value of 0 or -1. */
void gb_integer_grid_fill(gridbatch_grid grid, int value);

/* Where the further integers start. */
static inline int64_t *gb_integer_grid_end(gridbatch_grid grid) {
    return grid.integers + (grid.rows + 1) * grid.stride;
}

enum {
    GB_INTEGER_ROOM = 32 /* what spelling an integer may overwrite */
};

/* Returns the end of its digits. */
char *gb_spell_integer(int64_t value, char *text);
/* Appends a row to a line, with one blank between integers. False when memory runs out. */
bool gb_spell_integer_grid(gridbatch_grid grid, gb_buffer *text);
