/* Stage 3, where the land hangs together round many lakes. The outer sea is then mostly a fringe,
 * and no other sea matters. So water is poured in at the map's edges and followed word by word, and
 * only the saddles that it reaches are looked at. If it runs too far, the sea is labelled instead.
 *
 *     strip    . . # # . # # .     Water from the left fills a piece of sea, and runs on into the
 *              . # . . . # . .     strips above and below. It crosses the saddle before column 2
 *     outer    1 1 1 1 1 0 0 0     if that is open.
 */
#include "base/numbers.h"
#include "kernels/tiered.h"
#include "problem/builtin/islands/pieces.h"

#include <string.h>

enum {
    /* A visit for this many pieces of land costs about half as much as labelling the sea. */
    PIECES_PER_VISIT = 12,
    /* Random land hangs together once its contacts fall short of its pieces by under this part. */
    SHORTFALL = 12,
    VISITS_AT_ONCE = 128,
    /* A visit pours into at most the word itself and its neighbours. */
    QUEUE_SLACK = 9 * VISITS_AT_ONCE + 1
};

typedef struct flood {
    const uint64_t *top, *bottom; /* the map's rows, from the strip above it */
    gb_pieces land;
    ptrdiff_t stride;
    uint64_t *outer;      /* the columns that have water, for each strip */
    uint64_t *fresh;      /* what was poured into each word since its last visit */
    uint32_t *next, *end; /* the queue of the words that have any */
} flood;

/* Saddles at one corner of some of a word's columns. */
typedef struct crossing {
    uint64_t columns;
    uint32_t word;
    int16_t down, side; /* the strips and the columns from there to the sea beyond: -1, 0 or 1 */
} crossing;

static inline void pour(flood *self, size_t word, uint64_t columns) {
    uint64_t fresh = self->fresh[word];
    columns &= ~self->outer[word];
    self->outer[word] |= columns;
    self->fresh[word] = fresh | columns;
    *self->end = (uint32_t)word;
    self->end += (columns != 0) & (fresh == 0);
}

/* Spreads water within a word. A bit of `joined` links its column with the next. */
static inline uint64_t spread(uint64_t water, uint64_t joined) {
    water |= (joined + (water & joined)) ^ joined;
#pragma GCC unroll 6
    for (int step = 0; step < 6; step++) {
        water |= joined & water >> (1 << step);
        joined &= joined >> (1 << step);
    }
    return water;
}

/* The cells of a word that differ from the cell on their left, or on their right. */
static inline uint64_t coast(const uint64_t *word, int side) {
    return *word ^ (side < 0 ? gb_left_of(word) : gb_right_of(word));
}

/* Appends those of the saddles that have no water beyond them yet, as far as one word shows. */
static inline crossing *list_saddles(const flood *self, crossing way, crossing *end) {
    uint64_t wet = self->outer[way.word + way.down * self->stride];
    way.columns &= ~(way.side < 0 ? wet << 1 : wet >> 1);
    *end = way;
    return end + (way.columns != 0);
}

/* Spreads a word's fresh water, pours it on, and appends the saddles that it reaches. */
static inline crossing *visit(flood *self, uint32_t word, crossing *restrict end) {
    ptrdiff_t stride = self->stride;
    const uint64_t *top = self->top + word, *bottom = self->bottom + word;
    const uint64_t *above = bottom - stride, *below = top + stride;
    uint64_t joined = ~(*top | gb_right_of(top)) | ~(*bottom | gb_right_of(bottom));
    uint64_t water = spread(self->fresh[word], joined);
    uint64_t at_top = water & ~*top, at_bottom = water & ~*bottom;
#pragma GCC unroll 2
    for (int16_t side = -1; side <= 1; side += 2) {
        uint64_t up = at_top & *above & coast(top, side) & coast(above, side);
        uint64_t within = water & (*top ^ *bottom) & coast(top, side) & coast(bottom, side);
        uint64_t down = at_bottom & *below & coast(bottom, side) & coast(below, side);
        end = list_saddles(self, (crossing){up, word, -1, side}, end);
        end = list_saddles(self, (crossing){within, word, 0, side}, end);
        end = list_saddles(self, (crossing){down, word, 1, side}, end);
    }
    self->fresh[word] = 0;
    self->outer[word] |= water;
    pour(self, word - stride, at_top & ~*above);
    pour(self, word + stride, at_bottom & ~*below);
    if (water & 1)
        pour(self, word - 1, (at_top << 63 & ~top[-1]) | (at_bottom << 63 & ~bottom[-1]));
    if ((water & joined) >> 63)
        pour(self, word + 1, 1);
    return end;
}

/* Lets water through the listed saddles that are open. Each round takes one saddle of each entry,
 * so that the branches are easy to predict. */
static inline void cross_saddles(flood *self, crossing *list, crossing *end) {
    const uint32_t *islands = gb_parents(&self->land);
    while (end > list) {
        const crossing *old_end = end;
        end = list;
        for (const crossing *next = list; next < old_end; next++) {
            crossing way = *next;
            size_t column = 64 * (size_t)way.word + (size_t)__builtin_ctzll(way.columns);
            size_t across = column + 64 * way.down * self->stride, beyond = across + way.side;
            uint64_t open = islands[gb_piece_at(&self->land, column + way.side)] !=
                            islands[gb_piece_at(&self->land, across)];
            pour(self, beyond / 64, open << beyond % 64);
            way.columns &= way.columns - 1;
            *end = way;
            end += way.columns != 0;
        }
    }
}

/* Visits words until none is queued. Gives up if the queue grows past `limit`. */
static inline bool drain(flood *self, const uint32_t *limit, const gb_cancel *cancel) {
    crossing list[6 * VISITS_AT_ONCE];
    while (self->next < self->end) {
        if (self->end > limit || gb_cancelled(cancel))
            return false;
        crossing *end = list;
        for (ptrdiff_t left = GB_MIN(self->end - self->next, VISITS_AT_ONCE); left; left--)
            end = visit(self, *self->next++, end);
        cross_saddles(self, list, end);
    }
    return true;
}

/* The strips above and below the map are outer sea already, and so are never visited. Water runs
 * down the rows' spare bits, each of which lies just before the next strip's column 0. */
static inline void pour_from_edges(flood *self, size_t strips) {
    size_t first = (size_t)self->stride, last = (strips - 2) * first;
    pour(self, first, ~self->bottom[first] & 1);
    for (size_t i = 0; i < first; i++) {
        pour(self, first + i, ~self->top[first + i]);
        pour(self, last + i, ~self->bottom[last + i]);
    }
}

static inline bool flood_sea(const gb_survey *survey, size_t visits) {
    size_t stride = survey->stride, words = survey->strips * stride;
    uint64_t *fresh = (uint64_t *)(void *)survey->sea.parents->data;
    uint32_t *queue = (uint32_t *)(void *)(fresh + words);
    flood self = {.top = gb_map_row(survey, 0),
                  .bottom = gb_map_row(survey, 1),
                  .land = survey->land,
                  .stride = (ptrdiff_t)stride,
                  .outer = survey->sea.starts->words,
                  .fresh = fresh,
                  .next = queue,
                  .end = queue};
    memset(fresh, 0, words * sizeof *fresh);
    memset(self.outer, 0xff, stride * sizeof *self.outer);
    memset(self.outer + stride, 0, (words - 2 * stride) * sizeof *self.outer);
    memset(self.outer + words - stride, 0xff, stride * sizeof *self.outer);
    pour_from_edges(&self, survey->strips);
    return drain(&self, queue + visits, survey->cancel);
}

GB_TIERED(bool, flood_sea, (const gb_survey *survey, size_t visits), (survey, visits));

/* Flattens the land, and counts its islands. Gives 0 if cancelled. */
static size_t count_islands(gb_survey *survey) {
    const gb_pieces *land = &survey->land;
    size_t islands = 0;
    for (gb_band band = gb_band_from(survey, 1); band.words;
         band = gb_band_from(survey, band.end)) {
        if (gb_cancelled(survey->cancel))
            return 0;
        gb_flatten_band(survey, land, band);
        islands += gb_find_roots(survey, land, band);
    }
    survey->land_is_flat = true;
    return islands;
}

/* A guess, on which only the speed depends. Each contact either unites two sets or closes a loop,
 * so there are as many more pieces than contacts as there are more islands than loops. */
static bool is_worth_flooding(gb_survey *survey, size_t pieces, size_t visits) {
    size_t contacts = survey->land.contacts;
    bool reaches_round = visits >= 3 * (survey->strips + survey->stride);
    bool hangs_together = pieces < contacts + pieces / SHORTFALL;
    if (!reaches_round || !hangs_together)
        return false;
    /* A maze hangs together too, but has no loops. */
    size_t islands = count_islands(survey);
    return islands && contacts + islands > pieces + survey->strips;
}

bool gb_flood_sea(gb_survey *survey, gb_error *error) {
    size_t words = survey->strips * survey->stride, pieces = survey->land.ranks[words];
    size_t visits = GB_MIN(pieces / PIECES_PER_VISIT, words);
    if (!is_worth_flooding(survey, pieces, visits))
        return true;
    if (!gb_plane_resize(survey->sea.starts, (uint32_t)survey->strips, survey->map->cols, error))
        return false;
    if (!gb_buffer_reserve(survey->sea.parents,
                           words * sizeof(uint64_t) + (visits + QUEUE_SLACK) * sizeof(uint32_t)))
        return gb_fail_memory(error);
    survey->is_flooded = flood_sea_for[survey->kernels->tier](survey, visits);
    return true;
}
