/* Stage 4. An island's first piece has sea on its left, and the island is dangerous if that is not
 * the outer sea. Such an island is hung under the land's root 0, and each strip then paints the
 * columns of the pieces under that root.
 *
 *     strip    . # . # # . # .     Three pieces. The outer two are one island, a ring, whose first
 *     inner    0 0 1 1 1 1 0 0     piece lies higher up. The middle one is an island's first
 *     danger   0 0 0 1 1 1 0 0     piece, and starts beside inner sea.
 */
#include "kernels/tiered.h"
#include "problems/islands/pieces.h"

#include <string.h>

/* The survey's rows, as this stage uses them. */
enum {
    INNER,
    BESIDE_INNER,
    ROOTED,
    DANGER
};

/* Extends each flagged start over the columns up to the next start. */
static inline void spread(const uint64_t *starts, size_t words, uint64_t *flags) {
    uint64_t carry = 0;
    for (size_t i = 0; i < words; i++) {
        uint64_t others = ~starts[i], own = flags[i];
        own |= ((others + (own << 1 & others)) ^ others) & others;
        flags[i] = own | (carry & others & (starts[i] - 1));
        carry = (uint64_t)((int64_t)flags[i] >> 63);
    }
}

/* Flattens a strip, and sets the columns of those of its pieces that are under root 0, or of those
 * that are not. Returns whether there are any. */
static inline bool paint(const gb_survey *survey, const gb_pieces *pieces, size_t strip,
                         bool under_0, uint64_t *columns) {
    const gb_kernels *kernels = survey->kernels;
    gb_flatten_strip(survey, pieces, strip);
    size_t count = gb_piece_count(pieces, strip) - 1;
    uint32_t *zeros = survey->joins.left;
    kernels->differ((gb_pairs){gb_parents(pieces) + pieces->first[strip] + 1, zeros, count},
                    survey->bits);
    if (kernels->count(survey->bits, count / 64 + 1) == (under_0 ? count : 0)) {
        memset(columns, 0, survey->words * sizeof *columns);
        return false;
    }
    for (size_t i = 0; under_0 && i <= count / 64; i++)
        survey->bits[i] = ~survey->bits[i];
    kernels->deposit(survey->bits, gb_plane_row(pieces->starts, strip), survey->words, columns);
    spread(gb_plane_row(pieces->starts, strip), survey->words, columns);
    return true;
}

/* Condemns the islands whose first piece starts beside inner sea. Returns whether there are any. */
static inline bool condemn_islands(const gb_survey *survey, size_t strip) {
    const gb_kernels *kernels = survey->kernels;
    uint32_t first = survey->land.first[strip] + 1, *islands = gb_parents(&survey->land) + first;
    size_t count = gb_piece_count(&survey->land, strip) - 1;
    uint64_t *beside = gb_survey_row(survey, BESIDE_INNER), *rooted = gb_survey_row(survey, ROOTED);
    gb_count_from(first, count, survey->list.left);
    kernels->differ((gb_pairs){islands, survey->list.left, count}, rooted);
    if (kernels->count(rooted, count / 64 + 1) == count)
        return false;

    const uint64_t *inner = gb_survey_row(survey, INNER);
    for (size_t i = 0, words = survey->words; i < words; i++)
        beside[i] = gb_left_of(inner + i);
    kernels->extract(beside, gb_plane_row(survey->land.starts, strip), survey->words, survey->bits);
    uint64_t any = 0;
    for (size_t i = 0; i <= count / 64; i++)
        for (uint64_t todo = survey->bits[i] & ~rooted[i]; todo; todo &= todo - 1) {
            islands[64 * i + (size_t)__builtin_ctzll(todo)] = 0;
            any |= todo;
        }
    return any;
}

/* A lone cell counted as sea, and shares that sea's fate. Returns the union of the words. */
static inline uint64_t mark_row(const gb_survey *survey, const uint64_t *land, const uint64_t *kept,
                                uint64_t *restrict out) {
    const uint64_t *inner = gb_survey_row(survey, INNER), *danger = gb_survey_row(survey, DANGER);
    uint64_t any = 0;
    for (size_t i = 0, words = survey->words; i < words; i++)
        any |= out[i] = land[i] & ((kept[i] & danger[i]) | (~kept[i] & inner[i]));
    return any;
}

static inline bool mark_danger(gb_survey *survey, const gb_plane *land, gb_answer *answer) {
    memset(survey->joins.left, 0, land->cols * sizeof(uint32_t));
    memset(gb_survey_row(survey, DANGER), 0, survey->words * sizeof(uint64_t));
    uint64_t any = 0;
    bool danger_above = false;
    for (size_t strip = 1; strip + 1 < survey->strips; strip++) {
        if (gb_cancelled(survey->cancel))
            return false;
        gb_prefetch_rows(land, 2 * strip + 2, 2);
        gb_prefetch_rows(survey->map, 2 * strip + 4, 2);
        gb_prefetch_rows(survey->sea.starts, strip + 2, 1);
        gb_prefetch_rows(survey->land.starts, strip + 2, 1);
        bool has_inner = paint(survey, &survey->sea, strip, false, gb_survey_row(survey, INNER));
        /* An island has a piece in every strip from its first to its last. */
        if ((has_inner && condemn_islands(survey, strip)) || danger_above)
            danger_above = paint(survey, &survey->land, strip, true, gb_survey_row(survey, DANGER));
        for (size_t row = 2 * strip - 2; row < 2 * strip && row < land->rows; row++)
            any |= mark_row(survey, gb_plane_row(land, row), gb_plane_row(survey->map, row + 2),
                            gb_plane_row(survey->map, row));
    }
    answer->has_high = any != 0;
    return true;
}

GB_TIERED(bool, mark_danger, (gb_survey * survey, const gb_plane *land, gb_answer *answer),
          (survey, land, answer));

bool gb_mark_danger(gb_survey *survey, const gb_plane *land, gb_answer *answer, gb_error *error) {
    if (!mark_danger_for[survey->kernels->tier](survey, land, answer))
        return gb_fail_cancelled(error);
    return gb_plane_resize(survey->map, land->rows, land->cols, error);
}
