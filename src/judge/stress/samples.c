#include "judge/stress/samples.h"

#include "base/numbers.h"
#include "grid/plane.h"
#include "judge/stress/figures.h"
#include "problem/builtin/generator.h"

enum {
    TINY_SAMPLES = 48,
    SMALL_SIDE = 12
};

static uint32_t between(gb_sampler *sampler, uint32_t least, uint32_t most) {
    return least + gb_random_below(&sampler->random, most - least + 1);
}

static bool one_in(gb_sampler *sampler, uint32_t count) {
    return gb_random_below(&sampler->random, count) == 0;
}

static uint32_t side_between(gb_sampler *sampler, uint32_t least, uint32_t most) {
    const gb_statement *statement = sampler->statement;
    uint32_t side = between(sampler, least, most);
    return GB_MIN(GB_MAX(side, statement->min_side), statement->max_side);
}

static void choose_size(gb_sampler *sampler, uint64_t turn, gb_recipe *recipe) {
    uint32_t smallest = sampler->statement->min_side, largest = sampler->statement->max_side;
    uint32_t least = 5, most = SMALL_SIDE;
    if (turn <= TINY_SAMPLES) {
        least = smallest;
        most = smallest + (uint32_t)turn / 12;
    } else if (turn % 256 == 0) {
        least = most = largest;
    } else if (turn % 32 == 0) {
        most = turn % 128 ? 70 : 300;
    } else if (turn % 8 == 0) {
        most = 24;
    } else if (one_in(sampler, 8)) {
        least = smallest;
    }
    recipe->rows = side_between(sampler, least, most);
    recipe->cols = one_in(sampler, 2) ? recipe->rows : side_between(sampler, least, most);
    /* Long and thin, either way. */
    if (turn > TINY_SAMPLES && turn % 64 == 20) {
        bool flat = one_in(sampler, 2);
        *(flat ? &recipe->rows : &recipe->cols) = side_between(sampler, smallest, smallest + 4);
        *(flat ? &recipe->cols : &recipe->rows) = largest;
    }
}

static uint64_t choose_parameter(gb_sampler *sampler, uint64_t turn) {
    const gb_statement *statement = sampler->statement;
    uint64_t span = statement->max_parameter - statement->min_parameter;
    uint64_t near_end = between(sampler, 0, (uint32_t)GB_MIN(span, 11));
    if (turn <= TINY_SAMPLES || !one_in(sampler, 4))
        return statement->min_parameter + near_end;
    if (one_in(sampler, 2))
        return statement->max_parameter - near_end;
    return statement->min_parameter + gb_random_next(&sampler->random) % (span + 1);
}

/* The largest samples take the kinds in turn, as there is time for only a few of them. */
static const char *choose_kind(gb_sampler *sampler, uint64_t turn) {
    uint32_t kinds = 1;
    while (gb_kind_name(sampler->problem, kinds))
        kinds++;
    if (turn % 256 == 0)
        return gb_kind_name(sampler->problem, (turn / 256 - 1) % kinds);
    return one_in(sampler, 3) ? "random"
                              : gb_kind_name(sampler->problem, between(sampler, 0, kinds - 1));
}

static void flip_some_cells(gb_sampler *sampler, gb_plane *cells) {
    while (one_in(sampler, 2)) {
        uint32_t row = between(sampler, 0, cells->rows - 1);
        uint32_t col = between(sampler, 0, cells->cols - 1);
        gb_plane_set(cells, row, col, !gb_plane_get(cells, row, col));
    }
}

static bool draw(gb_sampler *sampler, uint64_t turn, gb_recipe *recipe, gb_grid *grid,
                 gb_error *error) {
    recipe->kind = choose_kind(sampler, turn);
    recipe->seed = gb_random_next(&sampler->random);
    recipe->density = one_in(sampler, 2) ? -1 : between(sampler, 1, 9) / 10.0;
    recipe->parameter = choose_parameter(sampler, turn);
    if (!gb_generate(sampler->problem, recipe, NULL, grid, error))
        return false;
    if (GB_MAX(recipe->rows, recipe->cols) > 2 * SMALL_SIDE)
        return true;
    if (turn > TINY_SAMPLES && !one_in(sampler, 3))
        gb_draw_nested_figures(&grid->cells, &sampler->random);
    flip_some_cells(sampler, &grid->cells);
    return true;
}

bool gb_next_sample(gb_sampler *sampler, gb_grid *grid, gb_error *error) {
    gb_recipe recipe = {0};
    do
        choose_size(sampler, ++sampler->drawn, &recipe);
    while (sampler->max_cells && (uint64_t)recipe.rows * recipe.cols > sampler->max_cells);
    do {
        if (!draw(sampler, sampler->drawn, &recipe, grid, error))
            return false;
    } while (!gb_statement_allows(sampler->statement, grid));
    return true;
}
