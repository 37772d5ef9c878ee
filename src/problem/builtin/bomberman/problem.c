/* A set bit is a bomb. From second 3 on the grid repeats every four seconds. */
#include "kernels/tiered.h"
#include "problem/builtin/builtin.h"

#include <string.h>

#define LIMITS                                                                                     \
    .min_side = 1, .max_side = 200, .min_parameter = 1, .time_limit_ms = 2000,                     \
    .memory_limit_mb = 512

static const gb_statement statements[] = {
    {.name = "bomberman", LIMITS, .max_parameter = 200},
    {.name = "bomberman-large", LIMITS, .max_parameter = 1000000000},
    {.name = NULL},
};

extern const struct gb_generators gb_bomberman_generators;

/* Bombs wherever `before` has none in the cell or its neighbours. `after` may lie one row above
 * `before`, since each word that it overwrites has then had its last use. */
static inline void blast(const uint64_t *before, uint64_t *after, size_t words, size_t stride) {
    for (size_t i = 0; i < words; i++)
        after[i] = ~(before[i] | gb_any_neighbour(before + i, stride));
}

/* Two blasts need only one plane: the first goes a row too low, and the second moves it up. */
static inline bool blast_often(const gb_plane *start, bool twice, gb_plane *end, gb_error *error) {
    size_t stride = start->stride, words = start->rows * stride;
    if (!gb_plane_resize(end, start->rows + twice, start->cols, error))
        return false;
    memset(gb_plane_row(end, 0), 0, stride * sizeof(uint64_t));
    blast(gb_plane_row(start, 0), gb_plane_row(end, twice), words, stride);
    gb_plane_clear_spare_bits(end);
    if (!twice)
        return true;
    blast(gb_plane_row(end, 1), gb_plane_row(end, 0), words, stride);
    gb_plane_clear_spare_bits(end);
    return gb_plane_resize(end, start->rows, start->cols, error);
}

GB_TIERED(bool, blast_often, (const gb_plane *start, bool twice, gb_plane *end, gb_error *error),
          (start, twice, end, error));

static bool solve(const gb_grid *grid, gb_answer *answer, gb_scratch *scratch, gb_error *error) {
    const gb_plane *start = &grid->cells;
    uint64_t seconds = grid->parameter;
    if (seconds <= 1)
        return gb_plane_copy(&answer->low, start, error);
    if (seconds % 2 == 1)
        return blast_often_for[scratch->kernels->tier](start, seconds % 4 == 1, &answer->low,
                                                       error);
    if (!gb_plane_resize(&answer->low, start->rows, start->cols, error))
        return false;
    gb_plane_fill(&answer->low, true);
    return true;
}

const gb_builtin gb_bomberman = {
    .format = {.name = "bomberman",
               .cells = {'.', 'O'},
               .lookalike = '0',
               .lookalike_hint = "is the letter O meant?",
               .parameter_name = "N",
               .parameter_max = UINT64_C(1000000000000000000),
               .answer_cells = {'.', 'O', '?', '?'}},
    .title = "Bomberman (BOJ 16918, 16919): the bombs after N seconds",
    .solve = solve,
    .statements = statements,
    .generators = &gb_bomberman_generators,
};
