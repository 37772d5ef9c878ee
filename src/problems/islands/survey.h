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

#include "problems/problem.h"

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
    gb_plane *rows;          /* GB_SURVEY_ROWS rows for a stage's own use */
    uint32_t *upper, *lower; /* lists, with room for a row's columns */
    uint64_t *bits; /* a bit for each entry of a list, and room for the kernels' overshoot */
} gb_survey;

enum {
    GB_SURVEY_ROWS = 4
};

/* The stages, in order. */
bool gb_label_land(gb_survey *survey, gb_error *error);
bool gb_label_sea(gb_survey *survey, gb_error *error);
bool gb_mark_danger(gb_survey *survey, const gb_plane *land, gb_answer *answer, gb_error *error);

static inline uint32_t *gb_parents(const gb_pieces *pieces) {
    return (uint32_t *)(void *)pieces->parents->data;
}

/* With piece 0. */
static inline size_t gb_piece_count(const gb_pieces *pieces, size_t strip) {
    return pieces->first[strip + 1] - pieces->first[strip];
}

static inline gb_intervals gb_strip_intervals(const gb_pieces *pieces, size_t strip,
                                              const uint64_t *skips) {
    return (gb_intervals){gb_plane_row(pieces->starts, strip), skips, pieces->first[strip]};
}

/* Numbers a strip's pieces, once its starts are known. */
bool gb_add_pieces(const gb_survey *survey, gb_pieces *pieces, size_t strip, gb_error *error);

/* Unites the pieces that `marks` joins between a strip and the one above. Overwrites `marks`. */
void gb_join_pieces(const gb_survey *survey, gb_pieces *pieces, size_t strip, uint64_t *marks,
                    const uint64_t *upper_skips, const uint64_t *lower_skips);
