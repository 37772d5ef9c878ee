/* Plug-ins that each time one part of the interface. WORK names the function that solves, and
 * DECLARED gives the problem a header in place of reading its own input. */
#include <gridbatch/gridbatch.h>

static inline gridbatch_grid read_map(gridbatch_task *task, const gridbatch_input *input) {
    if (input->cells)
        return input->grid;
    int64_t rows = gridbatch_read_integer(task, 1, 1000000);
    return gridbatch_read_grid(task, rows, gridbatch_read_integer(task, 1, 1000000), ".#");
}

/* The cells of land, as about the least that can be done with every cell. */
__attribute__((unused)) static int64_t land(gridbatch_task *task, const gridbatch_input *input) {
    gridbatch_grid map = read_map(task, input);
    uint32_t count = 0;
    for (ptrdiff_t i = 0; i < map.rows * map.stride; i++)
        count += map.cells[i] == '#';
    return count;
}

__attribute__((unused)) static int64_t labels(gridbatch_task *task, const gridbatch_input *input) {
    return gridbatch_label_regions(task, read_map(task, input), "#", 0).count;
}

__attribute__((unused)) static int64_t sum(gridbatch_task *task, const gridbatch_input *input) {
    (void)input;
    int64_t rows = gridbatch_read_integer(task, 1, 1000000), total = 0;
    int64_t cols = gridbatch_read_integer(task, 1, 1000000);
    gridbatch_grid grid = gridbatch_read_integers(task, rows, cols, INT32_MIN, INT32_MAX);
    for (ptrdiff_t row = 0; row < rows; row++)
        for (ptrdiff_t col = 0; col < cols; col++)
            total += grid.integers[row * grid.stride + col];
    return total;
}

static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {
    gridbatch_write_integer(task, WORK(task, input), '\n');
    return GRIDBATCH_OK;
}

const gridbatch_problem gridbatch_plugin = {.size = sizeof(gridbatch_problem),
                                            .name = "grid",
#ifdef DECLARED
                                            .header = "R C",
                                            .cells = ".#",
#else
                                            .reads_input = 1,
#endif
                                            .solve = solve};
