/* A set bit is land. In the answer, `low` is the land and `high` the dangerous land. */
#include "base/numbers.h"
#include "problem/builtin/builtin.h"
#include "problem/builtin/islands/pieces.h"

#include <string.h>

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

/* The lists, their bits and the ranks share a buffer. */
static bool lay_out_lists(gb_survey *survey, gb_buffer *buffer, gb_error *error) {
    size_t words = survey->band_strips * survey->stride;
    size_t list = 64 * words + GB_JOINS_PUT_OFF + GB_KERNEL_SLACK / sizeof(uint32_t) + 16;
    size_t ranks = survey->strips * survey->stride + 1;
    if (!gb_buffer_reserve(buffer, (4 * list + 2 * ranks) * sizeof(uint32_t) +
                                       (words + 9) * sizeof(uint64_t) + 64))
        return gb_fail_memory(error);
    uint32_t *next = (uint32_t *)(void *)(buffer->data + -(uintptr_t)buffer->data % 64);
    survey->list = (gb_pairs){next, next + list, 0};
    survey->joins = (gb_pairs){next + 2 * list, next + 3 * list, 0};
    survey->land.ranks = next + 4 * list;
    survey->sea.ranks = survey->land.ranks + ranks;
    survey->bits = (uint64_t *)(void *)(survey->sea.ranks + ranks);
    /* `deposit` reads past the bits in use. They do not count, but Valgrind cannot see that. */
    memset(survey->bits, 0, (words + 9) * sizeof *survey->bits);
    return gb_plane_resize(survey->rows, GB_SURVEY_ROWS, (uint32_t)(64 * words - 1), error);
}

/* The strip above the map has only piece 0. */
static bool begin_pieces(const gb_survey *survey, gb_pieces *pieces, gb_error *error) {
    if (!gb_plane_resize(pieces->starts, (uint32_t)survey->strips, survey->map->cols, error))
        return false;
    if (!gb_buffer_reserve(pieces->parents, sizeof(uint32_t)))
        return gb_fail_memory(error);
    memset(gb_plane_row(pieces->starts, 0), 0, survey->stride * sizeof(uint64_t));
    memset(pieces->ranks, 0, (survey->stride + 1) * sizeof *pieces->ranks);
    gb_parents(pieces)[0] = 0;
    return true;
}

static bool find_outer_sea(gb_survey *survey, gb_error *error) {
    if (!gb_flood_sea(survey, error))
        return false;
    return survey->is_flooded ||
           (begin_pieces(survey, &survey->sea, error) && gb_label_sea(survey, error));
}

static bool find_danger(const gb_plane *land, gb_answer *answer, gb_scratch *scratch,
                        gb_error *error) {
    uint32_t strips = (land->rows + 1) / 2 + 2;
    gb_survey survey = {.kernels = scratch->kernels,
                        .cancel = scratch->cancel,
                        .strips = strips,
                        .stride = land->stride,
                        .band_strips = GB_MIN(GB_MAX(GB_BAND_WORDS / land->stride, 1), strips),
                        .map = &answer->high,
                        .land = {.starts = &scratch->planes[1], .parents = &scratch->buffers[0]},
                        .sea = {.starts = &scratch->planes[2], .parents = &scratch->buffers[1]},
                        .rows = &scratch->planes[0]};
    if (!gb_plane_resize(survey.map, 2 * strips, land->cols, error))
        return false;
    if (!gb_draw_map(&survey, land))
        return true;
    return lay_out_lists(&survey, &scratch->buffers[2], error) &&
           begin_pieces(&survey, &survey.land, error) && gb_label_land(&survey, error) &&
           find_outer_sea(&survey, error) && gb_mark_danger(&survey, land, answer, error);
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
