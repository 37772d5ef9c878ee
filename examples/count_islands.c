/* The number of islands, whose cells join at their sides. The answer is one line.
 *
 *   gridbatch verify cases --plugin examples/count_islands.c */
#include <gridbatch/gridbatch.h>

static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {
    gridbatch_write_integer(task, gridbatch_count_regions(task, input->grid, "#", 0), '\n');
    return GRIDBATCH_OK;
}

const gridbatch_problem gridbatch_plugin = {.size = sizeof(gridbatch_problem),
                                            .name = "count-islands",
                                            .header = "R C",
                                            .cells = ".#",
                                            .solve = solve};
