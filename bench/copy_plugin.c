/* The least that a plug-in can do: its answer is its input's grid. */
#include <gridbatch/gridbatch.h>

#include <string.h>

static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {
    char *grid = gridbatch_task_grid(task, input->rows, input->cols);
    if (grid)
        memcpy(grid, input->cells, (size_t)(input->rows * input->stride));
    return GRIDBATCH_OK;
}

const gridbatch_problem gridbatch_plugin = {.size = sizeof(gridbatch_problem),
                                            .name = "copy",
                                            .header = "R C N",
                                            .cells = ".#",
                                            .solve = solve};
