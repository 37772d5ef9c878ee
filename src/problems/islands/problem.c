/* A set bit is land. In the answer, `low` is the land and `high` the dangerous land. */
#include "problems/islands/pieces.h"
#include "statement/statement.h"

#include <string.h>

extern const gb_statement gb_islands_statements[];
extern const struct gb_generators gb_islands_generators;

/* The lists, their bits and the strips' first numbers share a buffer. */
static bool lay_out_lists(gb_survey *survey, gb_buffer *buffer, size_t cols, gb_error *error) {
    size_t list = (cols + 2 + GB_JOINS_PUT_OFF + GB_KERNEL_SLACK / sizeof(uint32_t) + 15) / 16 * 16;
    size_t firsts = survey->strips + 1, bit_words = survey->words + 2;
    if (!gb_buffer_reserve(buffer, (4 * list + 2 * firsts) * sizeof(uint32_t) +
                                       bit_words * sizeof(uint64_t) + 64))
        return gb_fail_memory(error);
    uint32_t *next = (uint32_t *)(void *)(buffer->data + -(uintptr_t)buffer->data % 64);
    survey->list = (gb_pairs){next, next + list, 0};
    survey->joins = (gb_pairs){next + 2 * list, next + 3 * list, 0};
    survey->land.first = next + 4 * list;
    survey->sea.first = survey->land.first + firsts;
    survey->bits = (uint64_t *)(void *)(survey->sea.first + firsts);
    return true;
}

/* The strip above the map has only its piece 0. */
static bool begin_pieces(const gb_survey *survey, gb_pieces *pieces, gb_error *error) {
    if (!gb_plane_resize(pieces->starts, (uint32_t)survey->strips, survey->map->cols, error))
        return false;
    memset(gb_plane_row(pieces->starts, 0), 0, survey->words * sizeof(uint64_t));
    pieces->first[0] = 0;
    return gb_add_pieces(survey, pieces, 0, error);
}

static bool find_danger(const gb_plane *land, gb_answer *answer, gb_scratch *scratch,
                        gb_error *error) {
    uint32_t strips = (land->rows + 1) / 2 + 2, cols = land->cols;
    gb_survey survey = {.kernels = scratch->kernels,
                        .cancel = scratch->cancel,
                        .strips = strips,
                        .words = land->stride,
                        .map = &answer->high,
                        .land = {.starts = &scratch->planes[1], .parents = &scratch->buffers[0]},
                        .sea = {.starts = &scratch->planes[2], .parents = &scratch->buffers[1]},
                        .rows = &scratch->planes[0]};
    if (!gb_plane_resize(survey.map, 2 * strips, cols, error))
        return false;
    if (!gb_draw_map(&survey, land))
        return true;
    return gb_plane_resize(survey.rows, GB_SURVEY_ROWS, cols, error) &&
           lay_out_lists(&survey, &scratch->buffers[2], cols, error) &&
           begin_pieces(&survey, &survey.land, error) &&
           begin_pieces(&survey, &survey.sea, error) && gb_label_land(&survey, error) &&
           gb_label_sea(&survey, error) && gb_mark_danger(&survey, land, answer, error);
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
    .statements = gb_islands_statements,
    .generators = &gb_islands_generators,
};
