/* The way to solve islands that suits any map, however ragged. trace.h has one for smooth coasts.
 *
 * By the saddle rule, sea joins across a saddle when the saddle's land is of two islands, and an
 * island is dangerous when the sea before its first cell is not then the outer sea. So: label the
 * land, find the outer sea, and look beside each island. The outer sea is flooded where it is only
 * a fringe, and else all the sea is labelled.
 *
 * The map is cut into strips of two rows. Two cells of one kind in a strip's column touch, so each
 * connected piece of a strip owns an interval of columns, and one bit at its first column
 * describes it. Pieces are numbered in reading order, and union-find joins those that touch across
 * strips. Whole-word logic finds the pieces and contacts; only the contacts are visited one by one.
 *
 * The stages take a band of several strips at a time. Rows end in spare bits of sea and follow each
 * other in memory, so a band is just one long row, whose row above starts a strip earlier.
 *
 * A contact is marked at a corner, the left edge of a column. One that crosses a saddle has an end
 * in the column before the corner; on that side it skips a piece that starts at the corner. */
#pragma once

#include "problem/builtin/builtin.h"

/* The pieces of one kind, land or sea. They count from 1; piece 0 lies above the map. */
typedef struct gb_pieces {
    gb_plane *starts; /* a row for each strip */
    uint32_t *ranks;  /* for each word of `starts`, and one more: how many pieces start before it */
    gb_buffer *parents;
    size_t contacts; /* how many were joined */
} gb_pieces;

typedef struct gb_survey {
    const gb_kernels *kernels;
    const gb_cancel *cancel;
    size_t strips, stride, band_strips;
    /* The map without lone cells, which enclose nothing, and with a strip of sea above and below.
     * It has all the strips' top rows, and then all their bottom rows. */
    gb_plane *map;
    gb_pieces land, sea;
    gb_plane *rows;    /* GB_SURVEY_ROWS rows as long as a band, for a stage's own use */
    gb_pairs list;     /* with room for a band's columns */
    gb_pairs joins;    /* unions that are still to be done; room for GB_JOINS_PUT_OFF more */
    uint64_t *bits;    /* a bit for each pair of `list`, and room for the kernels' overshoot */
    bool land_is_flat; /* whether each piece of land has its root as its parent */
    bool is_flooded; /* then the sea has no pieces, and its `starts` are the outer sea's columns */
} gb_survey;

/* The strips from `first` to before `end`. */
typedef struct gb_band {
    size_t first, end;
    size_t at, words;                     /* where it lies in the starts and the ranks */
    const uint64_t *above, *top, *bottom; /* its rows of the map */
} gb_band;

enum {
    GB_SURVEY_ROWS = 5,
    /* A band has about this many words: enough for long loops, and few enough for the L1 cache. */
    GB_BAND_WORDS = 256,
    /* Sets are united after this many links, since the later links then find fewer of them apart.
     */
    GB_LINKS_AT_ONCE = 512,
    /* A few unions are slow to finish, so they wait to share vectors with later ones. */
    GB_JOINS_PUT_OFF = 64
};

/* Sets the answer's `high` to the dangerous land, if there is any. */
bool gb_survey_map(const gb_plane *land, gb_answer *answer, gb_scratch *scratch, gb_error *error);

/* Its stages, in order. */
bool gb_draw_map(gb_survey *survey, const gb_plane *land); /* false if no land is left */
bool gb_label_land(gb_survey *survey, gb_error *error);
bool gb_flood_sea(gb_survey *survey, gb_error *error); /* if that is quick */
bool gb_label_sea(gb_survey *survey, gb_error *error); /* if not */
bool gb_mark_danger(gb_survey *survey, const gb_plane *land, gb_answer *answer, gb_error *error);

static inline uint64_t *gb_survey_row(const gb_survey *survey, int which) {
    return gb_plane_row(survey->rows, (size_t)which);
}

/* Rows count from the top of the strip above the map. */
static inline uint64_t *gb_map_row(const gb_survey *survey, size_t row) {
    return gb_plane_row(survey->map, row / 2 + row % 2 * survey->strips);
}

/* Past the last strip, it has no words. */
static inline gb_band gb_band_from(const gb_survey *survey, size_t first) {
    size_t left = survey->strips - first;
    size_t count = left < survey->band_strips ? left : survey->band_strips;
    return (gb_band){first,
                     first + count,
                     first * survey->stride,
                     count * survey->stride,
                     gb_map_row(survey, 2 * first - 1),
                     gb_map_row(survey, 2 * first),
                     gb_map_row(survey, 2 * first + 1)};
}
