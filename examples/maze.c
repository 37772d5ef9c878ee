/* A maze has no header: its rows of '#', '.', one 'S' and one 'E' run to the end of the file. The
 * answer is the fewest steps from S to E, or -1.
 *
 *   gridbatch verify cases --plugin examples/maze.c */
#include <gridbatch/gridbatch.h>

static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {
    (void)input;
    gridbatch_grid maze = gridbatch_read_grid(task, GRIDBATCH_ANY, GRIDBATCH_ANY, "#.SE");
    gridbatch_find(task, maze, 'S'); /* refuses a maze without exactly one */
    ptrdiff_t end = gridbatch_find(task, maze, 'E');
    gridbatch_grid steps = gridbatch_distances(task, maze, "S", ".E", 0);
    gridbatch_write_integer(task, steps.integers[end], '\n');
    return GRIDBATCH_OK;
}

const gridbatch_problem gridbatch_plugin = {
    .size = sizeof(gridbatch_problem), .name = "maze", .reads_input = 1, .solve = solve};
