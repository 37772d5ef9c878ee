/* A set bit is land. In the answer, `low` is the land and `high` the dangerous land. */
#include "problems/islands/survey.h"
#include "problems/statement.h"

#include <string.h>

extern const gb_statement gb_islands_statements[];
extern const struct gb_generators gb_islands_generators;

static void copy_without_lone_cells(const gb_plane *land, gb_plane *map) {
    size_t stride = land->stride, words = land->rows * stride;
    const uint64_t *from = gb_plane_row(land, 0);
    uint64_t *restrict to = gb_plane_row(map, 2);
    memset(gb_plane_row(map, 0), 0, 2 * stride * sizeof *to);
    for (size_t i = 0; i < words; i++)
        to[i] = from[i] & gb_any_neighbour(from + i, stride);
    memset(to + words, 0, (map->rows - 2 - land->rows) * stride * sizeof *to);
}

/* The lists, their bits and the strips' first numbers share a buffer. */
static bool lay_out_lists(gb_survey *survey, gb_buffer *buffer, size_t cols, gb_error *error) {
    size_t list = cols + 1 + GB_KERNEL_SLACK / sizeof(uint32_t), firsts = survey->strips + 1;
    size_t bit_words = survey->words + 2;
    if (!gb_buffer_reserve(buffer,
                           bit_words * sizeof(uint64_t) + 2 * (list + firsts) * sizeof(uint32_t)))
        return gb_fail_memory(error);
    survey->bits = (uint64_t *)(void *)buffer->data;
    survey->upper = (uint32_t *)(survey->bits + bit_words);
    survey->lower = survey->upper + list;
    survey->land.first = survey->lower + list;
    survey->sea.first = survey->land.first + firsts;
    survey->land.first[0] = survey->sea.first[0] = 0;
    return true;
}

static bool find_danger(const gb_plane *land, gb_answer *answer, gb_scratch *scratch,
                        gb_error *error) {
    uint32_t strips = (land->rows + 1) / 2 + 2, cols = land->cols;
    gb_survey survey = {.kernels = scratch->kernels,
                        .cancel = scratch->cancel,
                        .strips = strips,
                        .words = land->stride,
                        .map = &scratch->planes[0],
                        .land = {.starts = &scratch->planes[1], .parents = &scratch->buffers[0]},
                        .sea = {.starts = &scratch->planes[2], .parents = &scratch->buffers[1]},
                        .rows = &scratch->planes[3]};
    if (!gb_plane_resize(survey.map, 2 * strips, cols, error) ||
        !gb_plane_resize(survey.land.starts, strips, cols, error) ||
        !gb_plane_resize(survey.sea.starts, strips, cols, error) ||
        !gb_plane_resize(survey.rows, GB_SURVEY_ROWS, cols, error) ||
        !lay_out_lists(&survey, &scratch->buffers[2], cols, error))
        return false;
    copy_without_lone_cells(land, survey.map);
    return gb_label_land(&survey, error) && gb_label_sea(&survey, error) &&
           gb_mark_danger(&survey, land, answer, error);
}

/* A strip has a fixed cost, so a tall and narrow map is solved lying down. */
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
    bool narrow = land->cols < 256 && land->rows > 4 * land->cols;
    return (narrow ? find_danger_transposed : find_danger)(land, answer, scratch, error) &&
           gb_plane_copy(&answer->low, land, error);
}

const gb_problem gb_islands = {
    .format = {.name = "islands", .cells = {'.', '#'}, .answer_cells = {'.', 'O', '?', 'X'}},
    .title = "Islands (BOJ 16000): which islands lie behind another",
    .solve = solve,
    .statements = gb_islands_statements,
    .generators = &gb_islands_generators,
};
