/* Stage 3. The sea is cut into pieces and united as the land was, and also across each saddle that
 * is open: one whose two cells of land belong to different islands.
 *
 *     A A .     The middle sea touches the sea at the lower right only at a corner. If A and B are
 *     A . B     two islands, a ship can pass there, so both seas are one. If the land closes round
 *     A A .     elsewhere, so that A is B, the saddle is shut and the middle sea is enclosed.
 *
 * Piece 0 of every strip is the sea left of the map, so the outer sea's root is 0. */
#include "kernels/tiered.h"
#include "problems/islands/pieces.h"

/* The survey's rows, as this stage uses them. */
enum {
    SADDLES,
    OPEN,
    CONTACTS,
    UPPER_SKIPS,
    LOWER_SKIPS
};

/* The corners between a row and the next where land lies on just one diagonal. Returns whether
 * there are any. */
static inline bool find_saddles(const uint64_t *upper, size_t words, uint64_t *restrict saddles) {
    const uint64_t *lower = upper + words;
    uint64_t any = 0;
    for (size_t i = 0; i < words; i++) {
        uint64_t upper_left = gb_left_of(upper + i);
        any |= saddles[i] =
            (upper_left ^ upper[i]) & (upper[i] ^ lower[i]) & (upper_left ^ gb_left_of(lower + i));
    }
    return any;
}

/* Returns a row whose saddles within the strip are set if their land is of two islands. Such a
 * saddle lies at the start of a land piece, and its other land is the piece before. */
static inline const uint64_t *open_within(const gb_survey *survey, size_t strip) {
    uint64_t *saddles = gb_survey_row(survey, SADDLES), *open = gb_survey_row(survey, OPEN);
    if (!find_saddles(gb_plane_row(survey->map, 2 * strip), survey->words, saddles))
        return saddles;
    uint32_t *islands = gb_parents(&survey->land) + survey->land.first[strip];
    survey->kernels->differ(
        (gb_pairs){islands, islands + 1, gb_piece_count(&survey->land, strip) - 1}, survey->bits);
    survey->kernels->deposit(survey->bits, gb_plane_row(survey->land.starts, strip), survey->words,
                             open);
    return open;
}

/* Left of the map is sea, so a piece at column 0 has no start: it is piece 0. */
static inline void find_pieces(const uint64_t *top, size_t words, const uint64_t *saddles,
                               const uint64_t *open, uint64_t *restrict starts) {
    const uint64_t *bottom = top + words;
    for (size_t i = 0; i < words; i++) {
        uint64_t top_blocked = top[i] | gb_left_of(top + i);
        uint64_t bottom_blocked = bottom[i] | gb_left_of(bottom + i);
        starts[i] = ~(top[i] & bottom[i]) & top_blocked & bottom_blocked & ~(saddles[i] & open[i]);
    }
}

/* A saddle's end lies before the corner in the row whose cell after the corner is of the other
 * kind. `others` holds the cells of that other kind. */
static inline void find_skips(const uint64_t *saddles, const uint64_t *others,
                              const uint64_t *starts, size_t words, uint64_t *restrict skips) {
    for (size_t i = 0; i < words; i++)
        skips[i] = saddles[i] & others[i] & starts[i];
}

/* Returns the saddles above a strip whose land is of two islands. */
static inline const uint64_t *open_above(gb_survey *survey, size_t strip) {
    const gb_kernels *kernels = survey->kernels;
    size_t words = survey->words;
    const uint64_t *top = gb_plane_row(survey->map, 2 * strip), *above = top - words;
    uint64_t *saddles = gb_survey_row(survey, SADDLES), *open = gb_survey_row(survey, OPEN);
    if (!find_saddles(above, words, saddles))
        return saddles;
    uint64_t *upper_skips = gb_survey_row(survey, UPPER_SKIPS);
    uint64_t *lower_skips = gb_survey_row(survey, LOWER_SKIPS);
    gb_intervals upper = gb_strip_intervals(&survey->land, strip - 1, upper_skips);
    gb_intervals lower = gb_strip_intervals(&survey->land, strip, lower_skips);
    /* At a saddle, one row's land lies over or under the other row's sea. */
    find_skips(saddles, top, upper.starts, words, upper_skips);
    find_skips(saddles, above, lower.starts, words, lower_skips);
    kernels->locate(saddles, words, upper, lower, &survey->list);
    kernels->look_up(gb_parents(&survey->land), survey->list.left, survey->list.count);
    kernels->look_up(gb_parents(&survey->land), survey->list.right, survey->list.count);
    kernels->differ(survey->list, survey->bits);
    kernels->deposit(survey->bits, saddles, words, open);
    return open;
}

/* Where sea touches sea above, straight or through an open saddle. A start that a saddle skips
 * counts from the column after. */
static inline void find_contacts(const uint64_t *top, size_t words, const uint64_t *open,
                                 const uint64_t *starts, uint64_t *restrict contacts) {
    const uint64_t *above = top - words, *upper_starts = starts - words;
    for (size_t i = 0; i < words; i++) {
        uint64_t unknown = (*(top + i - 1) | *(above + i - 1)) >> 63;
        contacts[i] = gb_first_contacts(~(top[i] | above[i]) | open[i],
                                        starts[i] | upper_starts[i] | open[i] << 1 | unknown);
    }
}

static inline void join_sea(gb_survey *survey, size_t strip) {
    gb_pieces *sea = &survey->sea;
    size_t words = survey->words;
    const uint64_t *top = gb_plane_row(survey->map, 2 * strip), *open = open_above(survey, strip);
    const uint64_t *starts = gb_plane_row(sea->starts, strip);
    uint64_t *upper_skips = gb_survey_row(survey, UPPER_SKIPS);
    uint64_t *lower_skips = gb_survey_row(survey, LOWER_SKIPS);
    find_contacts(top, words, open, starts, gb_survey_row(survey, CONTACTS));
    find_skips(open, top - words, starts - words, words, upper_skips);
    find_skips(open, top, starts, words, lower_skips);
    gb_join_pieces(survey, sea, strip, gb_survey_row(survey, CONTACTS), upper_skips, lower_skips);
    /* Every piece 0 is the outer sea, as the first strip's is. */
    survey->joins.left[survey->joins.count] = sea->first[strip];
    survey->joins.right[survey->joins.count++] = 0;
}

static inline bool label_sea(gb_survey *survey, gb_error *error) {
    for (size_t strip = 1; strip < survey->strips; strip++) {
        gb_prefetch_rows(survey->map, 2 * strip + 4, 2);
        gb_prefetch_rows(survey->sea.starts, strip + 2, 1);
        gb_prefetch_rows(survey->land.starts, strip + 2, 1);
        gb_flatten_strip(survey, &survey->land, strip);
        const uint64_t *open = open_within(survey, strip);
        find_pieces(gb_plane_row(survey->map, 2 * strip), survey->words,
                    gb_survey_row(survey, SADDLES), open, gb_plane_row(survey->sea.starts, strip));
        if (!gb_add_pieces(survey, &survey->sea, strip, error))
            return false;
        join_sea(survey, strip);
    }
    survey->kernels->unite(gb_parents(&survey->sea), &survey->joins, 0);
    return true;
}

GB_TIERED(bool, label_sea, (gb_survey * survey, gb_error *error), (survey, error));

bool gb_label_sea(gb_survey *survey, gb_error *error) {
    return label_sea_for[survey->kernels->tier](survey, error);
}
