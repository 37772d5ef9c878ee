/* A set bit is land. In the answer, `low` is the land and `high` the dangerous land. */
#include "problem/builtin/builtin.h"
#include "problem/builtin/islands/survey.h"
#include "problem/builtin/islands/trace.h"

static void check_cells(const gb_grid *grid, gb_violation_handler *report, void *context) {
    const gb_plane *map = &grid->cells;
    for (uint32_t row = 0; row < map->rows; row++) {
        bool whole_row = row == 0 || row == map->rows - 1 || map->cols == 1;
        for (uint32_t col = 0; col < map->cols; col += whole_row ? 1 : map->cols - 1)
            if (gb_plane_get(map, row, col))
                report(context, row + 1, col + 1, "land on the border, which must be sea");
    }
    if (gb_plane_count(map) == 0)
        report(context, 0, 0, "the map has no land");
}

static const gb_statement statements[] = {
    {.name = "islands",
     .min_side = 3,
     .max_side = 2000,
     .time_limit_ms = 5000,
     .memory_limit_mb = 768,
     .check_cells = check_cells},
    {.name = NULL},
};

extern const struct gb_generators gb_islands_generators;

static bool find_danger(const gb_plane *land, gb_answer *answer, gb_scratch *scratch,
                        gb_error *error) {
    bool solved;
    return gb_trace_coasts(land, false, answer, scratch, &solved, error) &&
           (solved || gb_survey_map(land, answer, scratch, error));
}

/* A row takes at least a word, so a tall and narrow map is solved lying down. */
static bool find_danger_transposed(const gb_plane *land, gb_answer *answer, gb_scratch *scratch,
                                   gb_error *error) {
    if (!gb_plane_transpose(&answer->low, land, error) ||
        !find_danger(&answer->low, answer, scratch, error))
        return false;
    return !answer->has_high || (gb_plane_copy(&answer->low, &answer->high, error) &&
                                 gb_plane_transpose(&answer->high, &answer->low, error));
}

static bool solve(const gb_grid *grid, gb_answer *answer, gb_scratch *scratch, gb_error *error) {
    const gb_plane *land = &grid->cells;
    /* An enclosed cell has sea and then land on each side. */
    bool has_room = land->rows >= 5 && land->cols >= 5;
    bool narrow = land->cols < 256 && land->rows > 4 * land->cols;
    if (has_room && !(narrow ? find_danger_transposed : find_danger)(land, answer, scratch, error))
        return false;
    gb_plane_view(&answer->low, land);
    return true;
}

const gb_builtin gb_islands = {
    .format = {.name = "islands", .cells = {'.', '#'}, .answer_cells = {'.', 'O', '?', 'X'}},
    .title = "Islands (BOJ 16000): which islands lie behind another",
    .solve = solve,
    .statements = statements,
    .generators = &gb_islands_generators,
};
