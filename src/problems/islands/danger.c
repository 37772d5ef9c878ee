#include "problems/islands/forest.h"
#include "problems/islands/survey.h"

#include <string.h>

/* The survey's rows, as this stage uses them. */
enum {
    INNER,
    BESIDE_INNER,
    DANGER
};

static uint64_t *row(const gb_survey *survey, int which) {
    return gb_plane_row(survey->rows, (size_t)which);
}

/* Extends each flagged start over the columns up to the next start. */
static void spread(const uint64_t *starts, size_t words, uint64_t *flags) {
    uint64_t carry = 0;
    for (size_t i = 0; i < words; i++) {
        uint64_t others = ~starts[i], seeds = (flags[i] << 1 | carry) & others;
        flags[i] |= ((others + seeds) ^ others) & others;
        carry = flags[i] >> 63;
    }
}

/* Sets the columns of the pieces whose value is not 0. `values` begins with piece 1's. */
static void paint(const gb_survey *survey, const gb_pieces *pieces, size_t strip,
                  const uint32_t *values, uint64_t *columns) {
    const uint64_t *starts = gb_plane_row(pieces->starts, strip);
    const uint32_t *zeros = survey->lower;
    survey->kernels->differ(values, zeros, gb_piece_count(pieces, strip) - 1, survey->bits);
    survey->kernels->deposit(survey->bits, starts, survey->words, columns);
    spread(starts, survey->words, columns);
}

/* Replaces each land piece's island by whether that is dangerous. An island's first piece decides,
 * and comes before its others. Returns whether any is. */
static bool decide(const gb_survey *survey, size_t strip) {
    const uint64_t *inner = row(survey, INNER);
    uint64_t *beside = row(survey, BESIDE_INNER), *bits = survey->bits, carry = 0;
    for (size_t i = 0; i < survey->words; carry = inner[i++] >> 63)
        beside[i] = inner[i] << 1 | carry;
    survey->kernels->extract(beside, gb_plane_row(survey->land.starts, strip), survey->words, bits,
                             0);
    uint32_t *islands = gb_parents(&survey->land), first = survey->land.first[strip] + 1, any = 0;
    for (uint32_t i = 0, count = survey->land.first[strip + 1] - first; i < count; i++) {
        uint32_t island = islands[first + i];
        islands[first + i] = bits[i / 64] >> i % 64 & 1;
        any |= islands[first + i] = islands[island];
    }
    return any;
}

/* A lone cell counted as sea, and shares that sea's fate. Returns the union of the words. */
static uint64_t mark_row(const gb_survey *survey, const uint64_t *land, const uint64_t *kept,
                         uint64_t *restrict out) {
    const uint64_t *inner = row(survey, INNER), *danger = row(survey, DANGER);
    uint64_t any = 0;
    for (size_t i = 0, words = survey->words; i < words; i++)
        any |= out[i] = (kept[i] & danger[i]) | (land[i] & ~kept[i] & inner[i]);
    return any;
}

bool gb_mark_danger(gb_survey *survey, const gb_plane *land, gb_answer *answer, gb_error *error) {
    if (!gb_plane_resize(&answer->high, land->rows, land->cols, error))
        return false;
    memset(survey->lower, 0, land->cols * sizeof *survey->lower);
    uint64_t any = 0;
    for (size_t strip = 1; strip + 1 < survey->strips; strip++) {
        if (gb_cancelled(survey->cancel))
            return gb_fail_cancelled(error);
        gb_pieces *sea = &survey->sea;
        gb_forest_flatten(gb_parents(sea), sea->first[strip], gb_piece_count(sea, strip));
        paint(survey, sea, strip, gb_parents(sea) + sea->first[strip] + 1, row(survey, INNER));
        if (decide(survey, strip))
            paint(survey, &survey->land, strip,
                  gb_parents(&survey->land) + survey->land.first[strip] + 1, row(survey, DANGER));
        else
            memset(row(survey, DANGER), 0, survey->words * sizeof(uint64_t));
        for (size_t at = 2 * strip - 2; at < 2 * strip && at < land->rows; at++)
            any |= mark_row(survey, gb_plane_row(land, at), gb_plane_row(survey->map, at + 2),
                            gb_plane_row(&answer->high, at));
    }
    answer->has_high = any != 0;
    return true;
}
