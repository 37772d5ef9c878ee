/* A grid of characters, held as its own text: each row ends in LF. A row of LFs lies above the
 * first and below the last, so that every cell has eight neighbours. */
#pragma once

#include "base/buffer.h"
#include "gridbatch/gridbatch.h"

#include <stdint.h>

/* All zero is an empty grid. It keeps its memory from one shape to the next. */
typedef struct gb_byte_grid {
    uint32_t rows, cols;
    gb_buffer memory;
} gb_byte_grid;

/* Makes the first `rows` rows usable, keeping their content. */
bool gb_byte_grid_reserve_rows(gb_byte_grid *grid, uint32_t rows, gb_error *error);
/* These write the LFs, once all rows are usable: above and below the rows, and at their ends. */
void gb_byte_grid_frame(gb_byte_grid *grid);
void gb_byte_grid_end_rows(gb_byte_grid *grid);

static inline char *gb_byte_row(const gb_byte_grid *grid, size_t row) {
    return grid->memory.data + 1 + (row + 1) * (grid->cols + 1);
}

static inline gridbatch_grid gb_byte_grid_view(const gb_byte_grid *grid) {
    return (gridbatch_grid){.cells = gb_byte_row(grid, 0),
                            .rows = grid->rows,
                            .cols = grid->cols,
                            .stride = (ptrdiff_t)grid->cols + 1};
}

/* Of the text of all rows. */
static inline size_t gb_byte_grid_size(const gb_byte_grid *grid) {
    return (size_t)grid->rows * (grid->cols + 1);
}
