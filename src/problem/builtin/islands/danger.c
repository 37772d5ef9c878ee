/* Stage 4. An island's first piece has sea on its left, and the island is dangerous if that is not
 * the outer sea. Such an island is hung under the land's root 0, and each band then paints the
 * columns of the other pieces as safe. After a flood it is the other way round: see below.
 *
 *     strip    . # . # # . # .     Three pieces. The outer two are one island, a ring, whose first
 *     inner    0 0 1 1 1 1 0 0     piece lies higher up. The middle one is an island's first
 *     safe     0 1 1 0 0 0 1 1     piece, and starts beside inner sea.
 */
#include "kernels/tiered.h"
#include "problem/builtin/islands/pieces.h"

#include <string.h>

/* The survey's rows, as this stage uses them. */
enum {
    INNER,
    MARKS,
    SAFE
};

/* Turns the columns where a value changes into the value itself. */
static inline void add_up_changes(uint64_t *row, size_t words) {
    for (size_t i = 0; i < words; i++) {
        uint64_t word = row[i];
#pragma GCC unroll 6
        for (int step = 0; step < 6; step++)
            word ^= word << (1 << step);
        row[i] = word;
    }
    uint64_t carry = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < words; i++) {
        uint64_t word = row[i];
        row[i] = word ^ carry;
        carry ^= (uint64_t)((int64_t)word >> 63);
    }
}

/* Flattens a band, and sets the columns of those of its pieces that are not under root 0. Returns
 * how many those are. */
static inline size_t paint(const gb_survey *survey, const gb_pieces *pieces, gb_band band,
                           uint64_t *columns) {
    const gb_kernels *kernels = survey->kernels;
    gb_prefetch_next(gb_starts(pieces, band), band);
    gb_flatten_band(survey, pieces, band);
    size_t count = gb_piece_count(pieces, band);
    uint32_t *roots = gb_parents(pieces) + gb_first_piece(pieces, band);
    uint64_t *bits = survey->bits;
    kernels->differ_from_ramp(roots, count, 0, 0, bits);
    size_t painted = kernels->count(bits, count / 64 + 1);
    if (painted == 0 || painted == count) {
        memset(columns, painted == count ? 0xff : 0, band.words * sizeof *columns);
        return painted;
    }
    for (size_t i = count / 64; i > 0; i--)
        bits[i] ^= gb_left_of(bits + i);
    bits[0] ^= bits[0] << 1;
    kernels->deposit(bits, gb_starts(pieces, band), band.words, columns);
    add_up_changes(columns, band.words);
    return painted;
}

/* Looks for each first piece's column, which beats passes over the band if they are few. */
static inline bool condemn_one_by_one(const gb_survey *survey, gb_band band) {
    const gb_pieces *land = &survey->land;
    const uint64_t *inner = gb_survey_row(survey, INNER), *starts = gb_starts(land, band);
    const uint32_t *ranks = land->ranks + band.at;
    size_t count = gb_piece_count(land, band), word = 0;
    bool any = false;
    for (size_t at = 0; at < count; at += 64) {
        uint64_t past_end = count - at < 64 ? UINT64_MAX << (count - at) : 0;
        for (uint64_t todo = ~(survey->bits[at / 64] | past_end); todo; todo &= todo - 1) {
            size_t piece = gb_first_piece(land, band) + at + (size_t)__builtin_ctzll(todo);
            while (ranks[word + 1] < piece)
                word++;
            uint64_t rest = starts[word];
            for (size_t earlier = ranks[word] + 1; earlier < piece; earlier++)
                rest &= rest - 1;
            if (rest & -rest & gb_left_of(inner + word)) {
                gb_parents(land)[piece] = 0;
                any = true;
            }
        }
    }
    return any;
}

/* Hangs the pieces of land at `marks` under root 0, and returns whether there are any. */
static inline bool hang_under_zero(const gb_survey *survey, gb_band band, const uint64_t *marks) {
    gb_intervals pieces = gb_intervals_from(&survey->land, band.first, NULL);
    gb_pairs found = survey->list;
    survey->kernels->locate(marks, band.words, pieces, pieces, &found);
    uint32_t *parents = gb_parents(&survey->land);
    for (size_t i = 0; i < found.count; i++)
        parents[found.left[i]] = 0;
    return found.count;
}

/* Condemns the islands whose first piece starts beside inner sea. Returns whether there are any. */
static inline bool condemn_islands(const gb_survey *survey, gb_band band) {
    const gb_kernels *kernels = survey->kernels;
    const gb_pieces *land = &survey->land;
    if (gb_find_roots(survey, land, band) <= band.words / 16)
        return condemn_one_by_one(survey, band);

    const uint64_t *inner = gb_survey_row(survey, INNER), *starts = gb_starts(land, band);
    uint64_t *restrict marks = gb_survey_row(survey, MARKS);
    kernels->deposit(survey->bits, starts, band.words, marks);
    for (size_t i = 0; i < band.words; i++)
        marks[i] = starts[i] & ~marks[i] & gb_left_of(inner + i);
    return hang_under_zero(survey, band, marks);
}

/* A lone cell counted as sea, and shares that sea's fate. */
static inline void mark_row(const uint64_t *land, size_t stride, const uint64_t *inner,
                            const uint64_t *safe, uint64_t flip, uint64_t *restrict out) {
    for (size_t i = 0; i < stride; i++) {
        uint64_t lone = ~gb_any_neighbour(land + i, stride);
        out[i] = land[i] & (((lone & inner[i]) | (~lone & ~safe[i])) ^ flip);
    }
}

/* The answer takes the place of the map, which is no longer needed. With a `flip` of all ones,
 * `inner` and `safe` hold their opposites. */
static inline void mark_band(const gb_survey *survey, const gb_plane *land, gb_band band,
                             const uint64_t *inner, const uint64_t *safe, uint64_t flip) {
    for (size_t row = 2 * band.first - 2; row < 2 * band.end - 2 && row < land->rows; row++) {
        size_t at = (row / 2 + 1 - band.first) * survey->stride;
        mark_row(gb_plane_row(land, row), survey->stride, inner + at, safe + at, flip,
                 gb_plane_row(survey->map, row));
    }
}

/* After a flood few pieces start beside outer sea. Those are safe, and go under root 0. */
static inline void mark_flooded_band(const gb_survey *survey, const gb_plane *land, gb_band band) {
    const uint64_t *outer = gb_starts(&survey->sea, band), *starts = gb_starts(&survey->land, band);
    uint64_t *restrict marks = gb_survey_row(survey, MARKS);
    for (size_t i = 0; i < band.words; i++)
        marks[i] = starts[i] & gb_left_of(outer + i);
    hang_under_zero(survey, band, marks);
    paint(survey, &survey->land, band, marks);
    mark_band(survey, land, band, outer, marks, UINT64_MAX);
}

static inline bool mark_danger(gb_survey *survey, const gb_plane *land) {
    uint64_t *inner = gb_survey_row(survey, INNER), *safe = gb_survey_row(survey, SAFE);
    memset(safe, 0xff, survey->rows->stride * sizeof *safe);
    bool danger_above = false;
    for (gb_band band = gb_band_from(survey, 1); band.words;
         band = gb_band_from(survey, band.end)) {
        if (gb_cancelled(survey->cancel))
            return false;
        if (survey->is_flooded) {
            mark_flooded_band(survey, land, band);
            continue;
        }
        bool has_inner = paint(survey, &survey->sea, band, inner);
        /* An island has a piece in every strip from its first to its last. */
        if ((has_inner && condemn_islands(survey, band)) || danger_above)
            danger_above =
                paint(survey, &survey->land, band, safe) < gb_piece_count(&survey->land, band);
        mark_band(survey, land, band, inner, safe, 0);
    }
    return true;
}

GB_TIERED(bool, mark_danger, (gb_survey * survey, const gb_plane *land), (survey, land));

bool gb_mark_danger(gb_survey *survey, const gb_plane *land, gb_answer *answer, gb_error *error) {
    if (!mark_danger_for[survey->kernels->tier](survey, land))
        return gb_fail_cancelled(error);
    if (!gb_plane_resize(survey->map, land->rows, land->cols, error))
        return false;
    answer->has_high = !gb_plane_is_empty(survey->map);
    return true;
}
