/* The first line is T. Each of the T cases is "R C" and R rows of C integers. Its answer is
 * "Case #i: n", where n is the number of regions of equal integers that join at their sides.
 *
 *   gridbatch verify cases --plugin examples/regions.c */
#include <gridbatch/gridbatch.h>

static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {
    (void)input;
    long long cases = gridbatch_read_integer(task, 0, INT32_MAX);
    for (long long i = 1; i <= cases; i++) {
        int64_t rows = gridbatch_read_integer(task, 1, 1000000);
        int64_t cols = gridbatch_read_integer(task, 1, 1000000);
        gridbatch_grid grid = gridbatch_read_integers(task, rows, cols, INT64_MIN, INT64_MAX);
        long long regions = gridbatch_count_regions(task, grid, NULL, GRIDBATCH_EQUAL);
        gridbatch_task_printf(task, "Case #%lld: %lld\n", i, regions);
        gridbatch_free_grid(task, grid);
    }
    return GRIDBATCH_OK;
}

const gridbatch_problem gridbatch_plugin = {
    .size = sizeof(gridbatch_problem), .name = "regions", .reads_input = 1, .solve = solve};
