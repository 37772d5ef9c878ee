#include "base/numbers.h"
#include "problem/builtin/islands/pieces.h"

#include <string.h>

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

bool gb_survey_map(const gb_plane *land, gb_answer *answer, gb_scratch *scratch, gb_error *error) {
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
