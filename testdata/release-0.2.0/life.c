/* Conway's Life for N steps, with dead cells beyond the edge. The answer is the grid.
 *
 *   gridbatch run cases --plugin examples/life.c --verify */
#include <gridbatch/gridbatch.h>

#include <string.h>

static int living(const char *cell) {
    return (cell[-1] == '#') + (cell[0] == '#') + (cell[1] == '#');
}

/* The frame around a grid is never '#', so the edge needs no care. */
static void step(const gridbatch_input *size, const char *restrict from, char *restrict to) {
    ptrdiff_t stride = size->stride, cols = size->cols;
    for (ptrdiff_t row = 0; row < size->rows; row++, from += stride, to += stride)
        for (ptrdiff_t col = 0; col < cols; col++) {
            const char *cell = from + col;
            char block = (char)(living(cell - stride) + living(cell) + living(cell + stride));
            to[col] = (block == 3) | ((block == 4) & (*cell == '#')) ? '#' : '.';
        }
}

static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {
    int64_t steps = input->numbers[2];
    ptrdiff_t margin = input->stride + 1, size = input->rows * input->stride;
    char *grid = gridbatch_task_grid(task, input->rows, input->cols);
    char *spare = gridbatch_task_scratch(task, steps > 1 ? (size_t)(size + 2 * margin) : 0);
    if (!grid || !spare)
        return GRIDBATCH_ERROR;
    if (steps == 0)
        memcpy(grid, input->cells, (size_t)size);
    if (steps > 1)
        memset(spare, '.', (size_t)(size + 2 * margin));
    /* The two grids take turns, so that the last step ends in the answer. */
    for (const char *from = input->cells; steps > 0; steps--) {
        char *to = steps % 2 ? grid : spare + margin;
        step(input, from, to);
        from = to;
    }
    return GRIDBATCH_OK;
}

const gridbatch_problem gridbatch_plugin = {.size = sizeof(gridbatch_problem),
                                            .name = "life",
                                            .header = "R C N",
                                            .cells = ".#",
                                            .solve = solve};
