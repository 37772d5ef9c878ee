/* A set bit is a black cell. The answer's codes are 0 for action 2, 1 for action 3 and 3 for action
 * 1, so gridbatch's own answer needs no high plane. */
#include "problem/builtin/builtin.h"

static const gb_statement statements[] = {
    {.name = "whiten",
     .min_side = 1,
     .max_side = 2000,
     .time_limit_ms = 1000,
     .memory_limit_mb = 512},
    {.name = NULL},
};

extern const struct gb_generators gb_whiten_generators;

/* If every cell flips its neighbours, each is flipped once per neighbour. That is four times, less
 * one for each edge of the grid that it lies on: so toggle the cells along each edge. */
static void toggle_edges(const gb_plane *shape, uint32_t row, uint64_t *words) {
    if ((row == 0) != (row == shape->rows - 1)) {
        for (size_t word = 0; word < shape->stride; word++)
            words[word] = ~words[word];
        words[shape->stride - 1] &= gb_plane_tail_mask(shape);
    }
    words[0] ^= 1;
    words[(shape->cols - 1) / 64] ^= UINT64_C(1) << (shape->cols - 1) % 64;
}

/* Every cell flips its neighbours, and itself too if it would otherwise end up black. */
static bool solve(const gb_grid *grid, gb_answer *answer, gb_scratch *scratch, gb_error *error) {
    (void)scratch;
    if (!gb_plane_copy(&answer->low, &grid->cells, error))
        return false;
    for (uint32_t row = 0; row < grid->cells.rows; row++)
        toggle_edges(&grid->cells, row, gb_plane_row(&answer->low, row));
    return true;
}

static void check(const gb_grid *grid, const gb_answer *answer, uint32_t row, uint64_t *black) {
    size_t stride = grid->cells.stride;
    const uint64_t *start = gb_plane_row(&grid->cells, row), *low = gb_plane_row(&answer->low, row);
    for (size_t word = 0; word < stride; word++)
        black[word] = start[word] ^ low[word];
    toggle_edges(&grid->cells, row, black);
    if (!answer->has_high)
        return;
    /* That took each action 1 for a 3: take back its five flips. */
    const uint64_t *idle = gb_plane_row(&answer->high, row);
    for (size_t word = 0; word < stride; word++, idle++)
        black[word] ^=
            *idle ^ gb_left_of(idle) ^ gb_right_of(idle) ^ *(idle - stride) ^ idle[stride];
    black[stride - 1] &= gb_plane_tail_mask(&grid->cells);
}

const gb_builtin gb_whiten = {
    .format = {.name = "whiten",
               .cells = {'W', 'B'},
               .answer_header = "1",
               .answer_cells = {'2', '3', '?', '1'}},
    .title = "Whiten (BOJ 17302): actions that make every cell white",
    .solve = solve,
    .check = check,
    .denial = "-1",
    .fault_name = "left black",
    .statements = statements,
    .generators = &gb_whiten_generators,
};
