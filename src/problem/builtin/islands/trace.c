#include "problem/builtin/islands/trace.h"

#include "base/numbers.h"
#include "kernels/tiered.h"

#include <string.h>

enum {
    BAND_WORDS = 256,
    COPIED_AT_ONCE = 16,
    /* A survey costs about as much for each run, and for each word, as this does for a turn. */
    RUNS_TO_A_TURN = 16,
    WORDS_TO_A_TURN = 5,
    HEAD_START = 32, /* this part of the map's words counts as done, for a ragged beginning */
    MOST_RUNS_TO_A_WORD = 40 /* beyond which this takes more memory than a survey */
};

/* At a turn: the run above it, and its own. */
typedef struct turn {
    uint32_t upper, run;
} turn;

typedef struct trace {
    const gb_kernels *kernels;
    const gb_cancel *cancel;
    const gb_plane *land;
    size_t band_rows;
    gb_buffer *parents;
    gb_buffer *kept;       /* the turns that are saddles, or where land appears */
    uint32_t *runs_before; /* for each band and one more: the run that it starts in */
    turn last;
    /* The rest is of a band. The first two start with the row above it. */
    uint64_t *edges;
    uint32_t *ranks;
    uint64_t *marks, *bits;
    gb_pairs turns, joins;
} trace;

static inline uint32_t *parents_of(const trace *self) {
    return (uint32_t *)(void *)self->parents->data;
}

static inline void find_edges(const uint64_t *cells, size_t words, uint64_t *restrict edges) {
    for (size_t i = 0; i < words; i++)
        edges[i] = cells[i] ^ gb_left_of(cells + i);
}

/* A coast has shifted if a stretch of changed cells starts at one row's edge and ends at the
 * other's. Adding the start carries it to the end. Every other end is marked, which does no harm
 * where a word's border hides the start. */
static inline void find_turns(const uint64_t *cells, const uint64_t *upper_edges, size_t stride,
                              size_t words, uint64_t *restrict marks) {
    const uint64_t *above = cells - stride, *edges = upper_edges + stride;
    for (size_t i = 0; i < words; i++) {
        uint64_t changed = cells[i] ^ above[i], saddles = changed & upper_edges[i] & edges[i];
        uint64_t path = changed ^ saddles, ends = (upper_edges[i] ^ edges[i]) & ~changed;
        uint64_t shifts = ((path + (path & upper_edges[i])) & edges[i]) |
                          ((path + (path & edges[i])) & upper_edges[i]);
        marks[i] = (ends & ~shifts) | saddles;
    }
}

/* Blocks overlap where a row has few runs, so that each reads what the one before has written. */
static inline void copy_parents(const uint32_t *from, size_t count, uint32_t *to) {
    size_t step = GB_MIN((size_t)(to - from), COPIED_AT_ONCE), done = 0;
    do {
        uint32_t __attribute__((vector_size(32))) low, high;
        memcpy(&low, from + done, sizeof low);
        memcpy(&high, from + done + 8, sizeof high);
        memcpy(to + done, &low, sizeof low);
        memcpy(to + done + 8, &high, sizeof high);
    } while ((done += step) < count);
}

/* Gives a parent to every run up to the band's last turn. No branch depends on the kind of turn:
 * what does not apply is written where it is overwritten next. */
static inline void follow_turns(trace *self) {
    uint32_t *parents = parents_of(self);
    gb_pairs turns = self->turns, joins = self->joins;
    turn last = self->last, *kept = (turn *)(void *)(self->kept->data + self->kept->size);
    for (size_t i = 0; i < turns.count; i++) {
        uint32_t upper = turns.left[i], run = turns.right[i];
        uint32_t passed_above = upper - last.upper, passed = run - last.run;
        copy_parents(parents + last.upper + 1, GB_MIN(passed, passed_above),
                     parents + last.run + 1);
        uint32_t is_saddle = (upper ^ run) & 1;
        uint32_t appeared = passed + is_saddle > passed_above + 1;
        uint32_t meets = (passed < passed_above) & ~is_saddle;
        uint32_t over = parents[upper];
        parents[run + 1 - 2 * appeared] = run - 1;
        parents[run + meets] = over ^ ((over ^ run) & -is_saddle);
        joins.left[joins.count] = run;
        joins.right[joins.count] = over;
        joins.count += meets;
        *kept = last = (turn){upper, run};
        kept += is_saddle | (appeared & ~run);
    }
    self->last = last;
    self->kept->size = (size_t)((char *)kept - self->kept->data);
    self->kernels->unite(parents, &joins, 0);
}

static inline bool is_too_ragged(size_t words, size_t runs, size_t turns) {
    return turns > words / WORDS_TO_A_TURN + runs / RUNS_TO_A_TURN ||
           runs > words * MOST_RUNS_TO_A_WORD;
}

static inline bool trace_bands(trace *self, bool insists, bool *traced, gb_error *error) {
    /* The empty row below the map takes the last coasts round. */
    size_t stride = self->land->stride, rows = self->land->rows + 1, turns = 0;
    uint32_t *runs_before = self->runs_before;
    for (size_t row = 0; row < rows; row += self->band_rows) {
        size_t words = GB_MIN(self->band_rows, rows - row) * stride;
        const uint64_t *cells = gb_plane_row(self->land, row);
        find_edges(cells, words, self->edges + stride);
        find_turns(cells, self->edges, stride, words, self->marks);
        self->kernels->rank(self->edges + stride, words, self->ranks + stride);
        self->kernels->locate(self->marks, words, (gb_intervals){self->edges, NULL, self->ranks},
                              (gb_intervals){self->edges + stride, NULL, self->ranks + stride},
                              &self->turns);
        size_t runs = *++runs_before = self->ranks[stride + words];
        turns += self->turns.count;
        if (!insists && is_too_ragged((row + rows / HEAD_START) * stride + words, runs, turns))
            return true;
        if (gb_cancelled(self->cancel))
            return gb_fail_cancelled(error);
        if (!gb_buffer_reserve(self->parents, (runs + 1) * sizeof(uint32_t) + GB_KERNEL_SLACK) ||
            !gb_buffer_reserve(self->kept, self->kept->size + self->turns.count * sizeof(turn)))
            return gb_fail_memory(error);
        parents_of(self)[0] = 0;
        follow_turns(self);
        memcpy(self->edges, self->edges + words, stride * sizeof *self->edges);
        memmove(self->ranks, self->ranks + words, (stride + 1) * sizeof *self->ranks);
    }
    return *traced = true;
}

static inline uint32_t root_of(uint32_t *parents, uint32_t run) {
    run = parents[parents[run]];
    while (parents[run] != run)
        run = parents[run] = parents[parents[run]];
    return run;
}

/* Of a run and the one before it. */
static inline uint32_t land_of(uint32_t run) {
    return (run - 1) | 1;
}

static inline void open_saddles(uint32_t *parents, const turn *turns, const turn *end) {
    for (const turn *at = turns; at < end; at++) {
        if (!((at->upper ^ at->run) & 1) ||
            root_of(parents, land_of(at->upper)) == root_of(parents, land_of(at->run)))
            continue;
        uint32_t one = root_of(parents, at->upper & ~1U), other = root_of(parents, at->run & ~1U);
        parents[GB_MAX(one, other)] = GB_MIN(one, other);
    }
}

/* An island's first run appears at a turn. Hangs those that follow inner sea under run 0, leaves
 * them as the only turns, and returns the new end of those. */
static inline turn *condemn_islands(uint32_t *parents, turn *turns, const turn *end) {
    turn *condemned = turns;
    for (const turn *at = turns; at < end; at++) {
        uint32_t run = condemned->run = land_of(at->run);
        uint32_t is_enclosed = (parents[run] == run) & (root_of(parents, run - 1) != 0);
        parents[run] &= is_enclosed - 1;
        condemned += is_enclosed;
    }
    return condemned;
}

/* Copies a band's land that lies under run 0, and returns whether there is any. Adding a run's
 * first cell carries through it. */
static inline bool mark_band(const trace *self, const uint64_t *cells, size_t words,
                             const uint32_t runs_before[2], uint64_t *restrict out) {
    const gb_kernels *kernels = self->kernels;
    uint32_t *parents = parents_of(self), first = runs_before[0] + 1;
    size_t runs = runs_before[1] - runs_before[0];
    kernels->flatten(parents, first, runs);
    kernels->differ_from_ramp(parents + first, runs, 0, 0, self->bits);
    find_edges(cells, words, self->edges);
    kernels->deposit(self->bits, self->edges, words, self->marks);
    uint64_t any = 0;
    for (size_t i = 0; i < words; i++) {
        uint64_t starts = cells[i] & self->edges[i] & ~self->marks[i];
        any |= out[i] = cells[i] & ~(cells[i] + starts);
    }
#pragma GCC unroll 4
    for (size_t i = 1; i < words; i++)
        if (__builtin_expect(out[i - 1] > INT64_MAX, 0))
            out[i] |= cells[i] & ~(cells[i] + 1);
    return any;
}

/* An island has a run in every row from its first to its last, so other bands are passed over. */
static inline bool mark_danger(const trace *self, const turn *firsts, const turn *end,
                               gb_plane *danger, gb_error *error) {
    if (!gb_plane_resize(danger, self->land->rows, self->land->cols, error))
        return false;
    const uint32_t *runs_before = self->runs_before;
    bool goes_on = false;
    for (size_t row = 0; row < danger->rows; row += self->band_rows, runs_before++) {
        size_t words = GB_MIN(self->band_rows, danger->rows - row) * danger->stride;
        for (; firsts < end && firsts->run < runs_before[1]; firsts++)
            goes_on = true;
        if (goes_on)
            goes_on = mark_band(self, gb_plane_row(self->land, row), words, runs_before,
                                gb_plane_row(danger, row));
        else
            memset(gb_plane_row(danger, row), 0, words * sizeof(uint64_t));
    }
    return true;
}

static inline bool trace_coasts(trace *self, bool insists, gb_answer *answer, bool *solved,
                                gb_error *error) {
    if (!trace_bands(self, insists, solved, error))
        return false;
    if (!*solved)
        return true;
    turn *turns = (turn *)(void *)self->kept->data, *end = turns + self->kept->size / sizeof *turns;
    open_saddles(parents_of(self), turns, end);
    end = condemn_islands(parents_of(self), turns, end);
    answer->has_high = end > turns;
    return !answer->has_high || mark_danger(self, turns, end, &answer->high, error);
}

GB_TIERED(bool, trace_coasts,
          (trace * self, bool insists, gb_answer *answer, bool *solved, gb_error *error),
          (self, insists, answer, solved, error));

/* All that belongs to a band shares a buffer. */
static bool lay_out(trace *self, gb_buffer *buffer, gb_error *error) {
    size_t stride = self->land->stride, band = self->band_rows * stride;
    size_t words = stride + 3 * band + 9, list = 64 * band + GB_KERNEL_SLACK / sizeof(uint32_t);
    size_t ranks = stride + band + 1, bands = self->land->rows / self->band_rows + 2;
    if (!gb_buffer_reserve(buffer, 64 + words * sizeof(uint64_t) +
                                       (ranks + bands + 4 * list) * sizeof(uint32_t)))
        return gb_fail_memory(error);
    self->edges = (uint64_t *)(void *)(buffer->data + -(uintptr_t)buffer->data % 64);
    self->marks = self->edges + stride + band;
    self->bits = self->marks + band;
    self->ranks = (uint32_t *)(void *)(self->edges + words);
    self->runs_before = self->ranks + ranks;
    uint32_t *lists = self->runs_before + bands;
    self->turns = (gb_pairs){lists, lists + list, 0};
    self->joins = (gb_pairs){lists + 2 * list, lists + 3 * list, 0};
    memset(self->edges, 0, (size_t)((char *)(self->runs_before + 1) - (char *)self->edges));
    return true;
}

bool gb_trace_coasts(const gb_plane *land, bool insists, gb_answer *answer, gb_scratch *scratch,
                     bool *solved, gb_error *error) {
    trace self = {.kernels = scratch->kernels,
                  .cancel = scratch->cancel,
                  .land = land,
                  .band_rows = GB_MIN(GB_MAX(BAND_WORDS / land->stride, 1), land->rows + 1),
                  .parents = &scratch->buffers[0],
                  .kept = &scratch->buffers[1]};
    self.kept->size = 0;
    *solved = false;
    return lay_out(&self, &scratch->buffers[2], error) &&
           trace_coasts_for[self.kernels->tier](&self, insists, answer, solved, error);
}
