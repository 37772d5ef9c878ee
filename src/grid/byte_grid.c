#include "grid/byte_grid.h"

#include "kernels/kernels.h"

#include <string.h>

bool gb_byte_grid_reserve_rows(gb_byte_grid *grid, uint32_t rows, gb_error *error) {
    return gb_buffer_reserve(&grid->memory,
                             ((size_t)rows + 2) * (grid->cols + 1) + GB_KERNEL_SLACK) ||
           gb_fail_memory(error);
}

void gb_byte_grid_frame(gb_byte_grid *grid) {
    memset(grid->memory.data, '\n', (size_t)grid->cols + 2);
    memset(gb_byte_row(grid, grid->rows), '\n', (size_t)grid->cols + 1);
}

void gb_byte_grid_end_rows(gb_byte_grid *grid) {
    for (size_t row = 0; row < grid->rows; row++)
        gb_byte_row(grid, row)[grid->cols] = '\n';
}
