/* How islands are solved.
 *
 * By the saddle rule, sea joins across a saddle when the saddle's land is of two islands, and an
 * island is dangerous when the sea before its first cell is not then the outer sea. So: label the
 * land, label the sea, and look beside each island.
 *
 * The map is cut into strips of two rows. Two cells of one kind in a strip's column touch, so each
 * connected piece of a strip owns an interval of columns, and one bit at its first column
 * describes it. Pieces are numbered in reading order, and union-find joins those that touch across
 * strips. Whole-word logic finds the pieces and contacts; only the contacts are visited one by one.
 *
 * A contact is marked at a corner, the left edge of a column. One that crosses a saddle has an end
 * in the column before the corner; on that side it skips a piece that starts at the corner. */
#pragma once

#include "planes/builtin.h"

/* The pieces of one kind, land or sea. */
typedef struct gb_pieces {
    gb_plane *starts; /* a row for each strip */
    uint32_t *first;  /* for each strip, and one more: the number of its piece 0, which stands for
                         whatever lies left of the first start */
    gb_buffer *parents;
} gb_pieces;

typedef struct gb_survey {
    const gb_kernels *kernels;
    const gb_cancel *cancel;
    size_t strips, words;
    /* The map without lone cells, which enclose nothing, and with a strip of sea above and below.
     */
    gb_plane *map;
    gb_pieces land, sea;
    gb_plane *rows; /* GB_SURVEY_ROWS rows for a stage's own use */
    gb_pairs list;  /* with room for a row's columns */
    gb_pairs joins; /* unions that are still to be done; room for GB_JOINS_PUT_OFF more */
    uint64_t *bits; /* a bit for each pair of `list`, and room for the kernels' overshoot */
} gb_survey;

enum {
    GB_SURVEY_ROWS = 5,
    /* A few unions are slow to finish, so they wait to share vectors with the next strip's. */
    GB_JOINS_PUT_OFF = 64
};

/* The stages, in order. */
bool gb_draw_map(gb_survey *survey, const gb_plane *land); /* false if no land is left */
bool gb_label_land(gb_survey *survey, gb_error *error);
bool gb_label_sea(gb_survey *survey, gb_error *error);
bool gb_mark_danger(gb_survey *survey, const gb_plane *land, gb_answer *answer, gb_error *error);

static inline uint64_t *gb_survey_row(const gb_survey *survey, int which) {
    return gb_plane_row(survey->rows, (size_t)which);
}
