#include "judge/stress/samples.h"

#include "base/numbers.h"
#include "grid/plane.h"
#include "problem/builtin/generator.h"

enum {
    TINY_SAMPLES = 48,
    SMALL_SIDE = 12
};

typedef struct frame {
    uint32_t top, left, height, width;
} frame;

/* An outline whose corners are cut off along diagonals, `cuts` cells deep: none makes a box, the
 * most that fits a diamond. Returns the deepest cut. */
static uint32_t draw_outline(gb_plane *cells, frame area, gb_random *random) {
    uint32_t deepest = (GB_MIN(area.height, area.width) - 1) / 2, cuts[4], deepest_used = 0;
    uint32_t style = gb_random_below(random, 6);
    for (size_t corner = 0; corner < 4; corner++) {
        uint32_t any = gb_random_below(random, deepest + 1);
        const uint32_t by_style[] = {0, 0, deepest, deepest, any % 2, any};
        cuts[corner] = by_style[style];
        deepest_used = GB_MAX(deepest_used, cuts[corner]);
    }
    for (uint32_t row = 0; row < area.height; row++)
        for (uint32_t col = 0; col < area.width; col++) {
            uint32_t down = GB_MIN(row, area.height - 1 - row);
            uint32_t across = GB_MIN(col, area.width - 1 - col);
            uint32_t cut = cuts[2 * (down != row) + (across != col)];
            if (down + across == cut || (down + across > cut && (!down || !across)))
                gb_plane_set(cells, area.top + row, area.left + col, true);
        }
    return deepest_used;
}

static void draw_heart(gb_plane *cells, frame area, gb_random *random) {
    uint32_t style = gb_random_below(random, 4);
    if (style < 2) {
        gb_plane_set(cells, area.top + area.height / 2, area.left + area.width / 2, true);
        return;
    }
    for (uint32_t row = 0; row < area.height; row++)
        for (uint32_t col = 0; col < area.width; col++)
            if (style == 2 ? (row + col) % 2 == 0 : gb_random_below(random, 2))
                gb_plane_set(cells, area.top + row, area.left + col, true);
}

static bool step_inside(frame *area, uint32_t depth) {
    if (GB_MIN(area->height, area->width) <= 2 * depth)
        return false;
    *area = (frame){area->top + depth, area->left + depth, area->height - 2 * depth,
                    area->width - 2 * depth};
    return true;
}

/* Replaces a small grid with outlines inside one another: boxes, boxes without some corners,
 * diamonds, and dots at the heart. Random cells almost never enclose anything on a grid this small,
 * and that is where programs that follow regions go wrong. */
static void draw_nested_figures(gb_plane *cells, gb_random *random) {
    gb_plane_fill(cells, false);
    frame area = {0, 0, cells->rows, cells->cols};
    step_inside(&area, gb_random_below(random, 4) != 0);
    while (GB_MIN(area.height, area.width) >= 4) {
        uint32_t cut = draw_outline(cells, area, random);
        if (!step_inside(&area, cut > 2 && gb_random_below(random, 2) ? 3 : 2))
            return;
    }
    draw_heart(cells, area, random);
}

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
        draw_nested_figures(&grid->cells, &sampler->random);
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
