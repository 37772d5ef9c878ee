/* The number of islands, whose cells join at their sides. The answer is one line.
 *
 *   gridbatch verify cases --plugin examples/count_islands.c */
#include <gridbatch/gridbatch.h>

static uint32_t find_root(uint32_t *parent, uint32_t cell) {
    while (parent[cell] != cell)
        cell = parent[cell] = parent[parent[cell]];
    return cell;
}

/* Returns 1 if that made two islands one. */
static int join(uint32_t *parent, uint32_t one, uint32_t other) {
    one = find_root(parent, one);
    other = find_root(parent, other);
    parent[one > other ? one : other] = one > other ? other : one;
    return one != other;
}

static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {
    ptrdiff_t stride = input->stride, size = input->rows * stride;
    /* Only a cell with no land to its left or above starts an island: at most every second one. */
    uint32_t *above = gridbatch_task_scratch(task, (size_t)(stride + size / 2 + 1) * sizeof *above);
    if (!above)
        return GRIDBATCH_ERROR;
    uint32_t *parent = above + stride, started = 0;
    long joined = 0;
    for (const char *row = input->cells; row < input->cells + size; row += stride)
        for (ptrdiff_t col = 0; col < input->cols; col++) {
            if (row[col] != '#')
                continue;
            int left = row[col - 1] == '#', up = row[col - stride] == '#';
            if (left && up) {
                joined += join(parent, above[col - 1], above[col]);
            } else if (left) {
                above[col] = above[col - 1];
            } else if (!up) {
                above[col] = parent[started] = started;
                started++;
            }
        }
    gridbatch_task_printf(task, "%ld\n", started - joined);
    return GRIDBATCH_OK;
}

const gridbatch_problem gridbatch_plugin = {.size = sizeof(gridbatch_problem),
                                            .name = "count-islands",
                                            .header = "R C",
                                            .cells = ".#",
                                            .solve = solve};
