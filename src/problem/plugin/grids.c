/* The functions by which a plug-in makes grids and searches them. */
#include "problem/plugin/task.h"

#include "grid/integer_grid.h"

#include <string.h>

/* NULL if it has broken the task. */
static gb_buffer *take_block(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols) {
    if (rows < 0 || cols < 0 || rows > GB_MAX_SIDE || cols > GB_MAX_SIDE ||
        (uint64_t)(rows * cols) > GB_MAX_CELLS) {
        gb_task_break(task, GB_ERROR_USAGE, "the problem asks for a grid of %td x %td", rows, cols);
        return NULL;
    }
    gb_buffer *block = gb_blocks_take(&task->blocks);
    if (!block)
        gb_task_lack_memory(task);
    return block;
}

void gb_task_settle(gridbatch_task *task, gridbatch_grid grid, size_t further_bytes) {
    size_t cells = (size_t)((grid.rows + 2) * grid.stride);
    gb_blocks_settle(&task->blocks, cells * (grid.cells ? 1 : sizeof(int64_t)) + further_bytes);
}

bool gb_task_new_bytes(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols, gb_byte_grid *grid) {
    gb_buffer *block = take_block(task, rows, cols);
    if (!block)
        return false;
    gb_error error;
    *grid = (gb_byte_grid){(uint32_t)rows, (uint32_t)cols, *block};
    if (!gb_byte_grid_reserve_rows(grid, grid->rows, &error))
        return gb_task_lack_memory(task);
    *block = grid->memory;
    gb_byte_grid_frame(grid);
    gb_task_settle(task, gb_byte_grid_view(grid), 0);
    return true;
}

gridbatch_grid gridbatch_new_grid(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols, char cell) {
    gb_byte_grid grid = {0};
    gb_task_require(task, gb_task_new_bytes(task, rows, cols, &grid));
    memset(gb_byte_row(&grid, 0), cell, gb_byte_grid_size(&grid));
    gb_byte_grid_end_rows(&grid);
    return gb_byte_grid_view(&grid);
}

/* With nothing set. */
static gridbatch_grid new_integers(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols,
                                   size_t further) {
    gb_buffer *block = take_block(task, rows, cols);
    gridbatch_grid grid = {0};
    gb_task_require(task, block);
    gb_task_require(task, gb_integer_grid_reserve(block, (size_t)rows, (size_t)cols, further, &grid,
                                                  &task->cause));
    gb_task_settle(task, grid, further * sizeof(int64_t));
    return grid;
}

gridbatch_grid gridbatch_new_integers(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols) {
    gridbatch_grid grid = new_integers(task, rows, cols, 0);
    gb_integer_grid_fill(grid, 0);
    return grid;
}

void gridbatch_free_grid(gridbatch_task *task, gridbatch_grid grid) {
    gb_blocks_give_back(&task->blocks, grid.cells ? (void *)grid.cells : (void *)grid.integers);
}

bool gb_task_accepts(gridbatch_task *task, gridbatch_grid grid) {
    return (!grid.cells != !grid.integers && grid.rows >= 0 && grid.cols >= 0 &&
            grid.stride == grid.cols + 1) ||
           gb_task_break(task, GB_ERROR_USAGE, "the problem passes a grid that it was not given");
}

static void require_grid(gridbatch_task *task, gridbatch_grid grid, unsigned unknown_flags) {
    if (unknown_flags)
        gb_task_break(task, GB_ERROR_USAGE, "the problem passes a flag that has no meaning there");
    gb_task_require(task, gb_task_accepts(task, grid));
}

/* The first index from `at` on, or -1. */
static ptrdiff_t find_from(gridbatch_grid grid, char cell, ptrdiff_t at) {
    ptrdiff_t size = grid.rows * grid.stride;
    if (grid.cells) {
        const char *found =
            cell == '\n' ? NULL : memchr(grid.cells + at, cell, (size_t)(size - at));
        return found ? found - grid.cells : -1;
    }
    for (; at < size && cell >= '0' && cell <= '9'; at++)
        if (grid.integers[at] == cell - '0' && at % grid.stride != grid.cols)
            return at;
    return -1;
}

ptrdiff_t gridbatch_find(gridbatch_task *task, gridbatch_grid grid, char cell) {
    require_grid(task, grid, 0);
    ptrdiff_t first = find_from(grid, cell, 0);
    ptrdiff_t second = first < 0 ? -1 : find_from(grid, cell, first + 1);
    if (first < 0)
        gb_task_break(task, GB_ERROR_CONTENT, "the grid of %td x %td has no '%c'", grid.rows,
                      grid.cols, cell);
    if (second >= 0)
        gb_task_break(task, GB_ERROR_CONTENT, "a second '%c', in row %td, column %td of the grid",
                      cell, second / grid.stride + 1, second % grid.stride + 1);
    gb_task_require(task, true);
    return first;
}

int64_t gridbatch_count_regions(gridbatch_task *task, gridbatch_grid grid, const char *cells,
                                unsigned flags) {
    require_grid(task, grid,
                 flags & ~(unsigned)(GRIDBATCH_CORNERS | GRIDBATCH_EQUAL | GRIDBATCH_ALL_BUT));
    const gb_choice choice = gb_choose(cells, flags & GRIDBATCH_ALL_BUT);
    int64_t count = 0;
    gb_task_require(task,
                    gb_find_regions(&task->search, grid, &choice, flags, &count, &task->cause));
    return count;
}

gridbatch_regions gridbatch_label_regions(gridbatch_task *task, gridbatch_grid grid,
                                          const char *cells, unsigned flags) {
    gridbatch_regions regions = {.count = gridbatch_count_regions(task, grid, cells, flags)};
    regions.labels = new_integers(task, grid.rows, grid.cols, (size_t)regions.count + 1);
    regions.sizes = gb_integer_grid_end(regions.labels);
    gb_paint_regions(&task->search, &regions);
    return regions;
}

gridbatch_grid gridbatch_distances(gridbatch_task *task, gridbatch_grid grid, const char *sources,
                                   const char *cells, unsigned flags) {
    require_grid(task, grid, flags & ~(unsigned)(GRIDBATCH_CORNERS | GRIDBATCH_ALL_BUT));
    const gb_choice from = gb_choose(sources, false),
                    open = gb_choose(cells, flags & GRIDBATCH_ALL_BUT);
    gridbatch_grid steps = new_integers(task, grid.rows, grid.cols, 0);
    gb_task_require(task, gb_find_distances(&task->search, grid, &from, &open,
                                            flags & GRIDBATCH_CORNERS, steps, &task->cause));
    return steps;
}
