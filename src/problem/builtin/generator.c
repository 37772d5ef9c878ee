#include "problem/builtin/generator.h"

#include <inttypes.h>
#include <string.h>

static const gb_kind *kind_at(const gb_builtin *problem, size_t index) {
    const gb_kind *const tables[] = {gb_common_kinds, problem->generators->kinds};
    for (size_t table = 0; table < 2; table++)
        for (const gb_kind *kind = tables[table]; kind && kind->name; kind++)
            if (index-- == 0)
                return kind;
    return NULL;
}

const char *gb_kind_name(const gb_builtin *problem, size_t index) {
    const gb_kind *kind = kind_at(problem, index);
    return kind ? kind->name : NULL;
}

const gb_kind *gb_kind_find(const gb_builtin *problem, const char *name, gb_error *error) {
    const gb_kind *kind;
    for (size_t i = 0; (kind = kind_at(problem, i)); i++)
        if (strcmp(kind->name, name) == 0)
            return kind;
    gb_buffer names = {0};
    for (size_t i = 0; (kind = kind_at(problem, i)); i++)
        gb_buffer_printf(&names, "%s%s", i ? ", " : "; its kinds are ", kind->name);
    gb_error_set(error, GB_ERROR_USAGE, 0, 0, "%s has no kind '%s'%s", problem->format.name, name,
                 names.failed ? "" : names.data);
    gb_buffer_free(&names);
    return NULL;
}

bool gb_recipe_check(const gb_builtin *problem, const gb_recipe *recipe, gb_error *error) {
    const gb_format *format = &problem->format;
    uint64_t cells = (uint64_t)recipe->rows * recipe->cols;
    if (cells == 0 || cells > GB_MAX_CELLS || recipe->rows > GB_MAX_SIDE ||
        recipe->cols > GB_MAX_SIDE)
        return gb_fail(error, GB_ERROR_USAGE,
                       "a grid has 1 to %" PRIu32 " rows and columns, and at most %" PRIu64
                       " cells",
                       GB_MAX_SIDE, GB_MAX_CELLS);
    if (format->parameter_name && recipe->parameter > format->parameter_max)
        return gb_fail(error, GB_ERROR_USAGE, "%s is at most %" PRIu64, format->parameter_name,
                       format->parameter_max);
    return gb_kind_find(problem, recipe->kind, error) != NULL;
}

static bool start_grid(const gb_builtin *problem, const gb_recipe *recipe, gb_grid *grid,
                       gb_error *error) {
    grid->format = &problem->format;
    grid->parameter = problem->format.parameter_name ? recipe->parameter : 0;
    if (!gb_plane_resize(&grid->cells, recipe->rows, recipe->cols, error))
        return false;
    gb_plane_fill(&grid->cells, false);
    return true;
}

static bool draw_kind(const gb_kind *kind, const gb_recipe *recipe, const gb_cancel *cancel,
                      gb_plane *cells, gb_error *error) {
    double density = recipe->density < 0 ? kind->default_density : recipe->density;
    gb_random seed = {recipe->seed};
    /* Scaling by a power of two is exact, so the density's rounding is the same everywhere. */
    gb_canvas canvas = {.cells = cells,
                        .random = {gb_random_next(&seed)},
                        .density = (uint64_t)(density * 0x1p32),
                        .cancel = cancel};
    kind->draw(&canvas);
    bool failed = canvas.memory.failed;
    gb_buffer_free(&canvas.memory);
    gb_plane_clear_spare_bits(cells);
    if (gb_cancelled(cancel))
        return gb_fail_cancelled(error);
    return !failed || gb_fail_memory(error);
}

bool gb_generate(const gb_builtin *problem, const gb_recipe *recipe, const gb_cancel *cancel,
                 gb_grid *grid, gb_error *error) {
    const gb_kind *kind = gb_kind_find(problem, recipe->kind, error);
    if (!kind || !gb_recipe_check(problem, recipe, error) ||
        !start_grid(problem, recipe, grid, error) ||
        !draw_kind(kind, recipe, cancel, &grid->cells, error))
        return false;
    if (problem->generators->conform)
        problem->generators->conform(&grid->cells);
    return true;
}

bool gb_generate_planned(const gb_builtin *problem, const gb_planned_case *planned, uint64_t seed,
                         const gb_cancel *cancel, gb_grid *grid, gb_error *error) {
    gb_recipe recipe = planned->recipe;
    recipe.seed = seed;
    const char *picture = planned->picture;
    if (!picture)
        return gb_generate(problem, &recipe, cancel, grid, error);
    recipe.cols = (uint32_t)strcspn(picture, "/");
    recipe.rows = (uint32_t)(strlen(picture) + 1) / (recipe.cols + 1);
    if (!start_grid(problem, &recipe, grid, error))
        return false;
    for (uint32_t row = 0; row < recipe.rows; row++)
        for (uint32_t col = 0; col < recipe.cols; col++)
            gb_plane_set(&grid->cells, row, col,
                         picture[row * (recipe.cols + 1) + col] == problem->format.cells[1]);
    return true;
}
