/* The public header, used from C. Each returns the first expectation that failed, or "". */
#pragma once

const char *solve_and_check_from_c(void);
/* `set` holds three cases, "1" to "3", of which the second has a wrong expected file. */
const char *run_batch_from_c(const char *set);

extern const struct gridbatch_problem life_example, count_islands_example, regions_example,
    maze_example;
