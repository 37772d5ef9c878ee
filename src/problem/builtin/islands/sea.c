/* Stage 3, unless flooded. The sea is cut into pieces and united as the land was, and also across
 * each saddle that is open: one whose two cells of land belong to different islands.
 *
 *     A A .     The middle sea touches the sea at the lower right only at a corner. If A and B are
 *     A . B     two islands, a ship can pass there, so both seas are one. If the land closes round
 *     A A .     elsewhere, so that A is B, the saddle is shut and the middle sea is enclosed.
 *
 * Each strip's first piece is the sea left of the map. These are all joined to piece 0, which is
 * therefore the outer sea's root. */
#include "kernels/tiered.h"
#include "problem/builtin/islands/pieces.h"

/* The survey's rows, as this stage uses them. */
enum {
    SADDLES,
    OPEN,
    CONTACTS,
    UPPER_SKIPS,
    LOWER_SKIPS
};

/* The corners between two rows where land lies on just one diagonal. Returns whether there are any.
 */
static inline bool find_saddles(const uint64_t *upper, const uint64_t *lower, size_t words,
                                uint64_t *restrict saddles) {
    uint64_t any = 0;
    for (size_t i = 0; i < words; i++) {
        uint64_t upper_left = gb_left_of(upper + i);
        any |= saddles[i] =
            (upper_left ^ upper[i]) & (upper[i] ^ lower[i]) & (upper_left ^ gb_left_of(lower + i));
    }
    return any;
}

/* Returns a row whose saddles within a strip are set if their land is of two islands. Such a saddle
 * lies at the start of a land piece, and its other land is the piece before. */
static inline const uint64_t *open_within(const gb_survey *survey, gb_band band) {
    const gb_pieces *land = &survey->land;
    uint64_t *saddles = gb_survey_row(survey, SADDLES), *open = gb_survey_row(survey, OPEN);
    if (!find_saddles(band.top, band.bottom, band.words, saddles))
        return saddles;
    uint32_t *islands = gb_parents(land) + gb_first_piece(land, band) - 1;
    survey->kernels->differ((gb_pairs){islands, islands + 1, gb_piece_count(land, band)},
                            survey->bits);
    survey->kernels->deposit(survey->bits, gb_starts(land, band), band.words, open);
    return open;
}

static inline void find_pieces(gb_band band, const uint64_t *saddles, const uint64_t *open,
                               uint64_t *restrict starts) {
    const uint64_t *top = band.top, *bottom = band.bottom;
    for (size_t i = 0; i < band.words; i++) {
        uint64_t top_blocked = top[i] | gb_left_of(top + i);
        uint64_t bottom_blocked = bottom[i] | gb_left_of(bottom + i);
        starts[i] = ~(top[i] & bottom[i]) & top_blocked & bottom_blocked & ~(saddles[i] & open[i]);
    }
}

/* Column 0 stands for the sea left of the map, as any sea there belongs to that. */
static inline void mark_left_edge(const gb_survey *survey, gb_band band, uint64_t *row) {
    for (size_t i = 0, stride = survey->stride; i < band.words; i += stride)
        row[i] |= 1;
}

/* A saddle's end lies before the corner in the row whose cell after the corner is of the other
 * kind. `others` holds the cells of that other kind. */
static inline void find_skips(const uint64_t *saddles, const uint64_t *others,
                              const uint64_t *starts, size_t words, uint64_t *restrict skips) {
    for (size_t i = 0; i < words; i++)
        skips[i] = saddles[i] & others[i] & starts[i];
}

/* Returns the saddles above each strip whose land is of two islands, or NULL if it has no saddles.
 */
static inline const uint64_t *open_above(gb_survey *survey, gb_band band) {
    const gb_kernels *kernels = survey->kernels;
    uint64_t *saddles = gb_survey_row(survey, SADDLES), *open = gb_survey_row(survey, OPEN);
    if (!find_saddles(band.above, band.top, band.words, saddles))
        return NULL;
    uint64_t *upper_skips = gb_survey_row(survey, UPPER_SKIPS);
    uint64_t *lower_skips = gb_survey_row(survey, LOWER_SKIPS);
    gb_intervals upper = gb_intervals_from(&survey->land, band.first - 1, upper_skips);
    gb_intervals lower = gb_intervals_from(&survey->land, band.first, lower_skips);
    /* At a saddle, one row's land lies over or under the other row's sea. */
    find_skips(saddles, band.top, upper.starts, band.words, upper_skips);
    find_skips(saddles, band.above, lower.starts, band.words, lower_skips);
    kernels->locate(saddles, band.words, upper, lower, &survey->list);
    kernels->look_up(gb_parents(&survey->land), survey->list.left, survey->list.count);
    kernels->look_up(gb_parents(&survey->land), survey->list.right, survey->list.count);
    kernels->differ(survey->list, survey->bits);
    kernels->deposit(survey->bits, saddles, band.words, open);
    return open;
}

/* Where sea touches sea above, straight or through an open saddle. A start that a saddle skips
 * counts from the column after. */
static inline void find_contacts(gb_band band, const uint64_t *open, const uint64_t *starts,
                                 const uint64_t *upper_starts, uint64_t *restrict contacts) {
    const uint64_t *top = band.top, *above = band.above;
    for (size_t i = 0; i < band.words; i++) {
        uint64_t unknown = (*(top + i - 1) | *(above + i - 1)) >> 63;
        contacts[i] = gb_first_contacts(~(top[i] | above[i]) | open[i],
                                        starts[i] | upper_starts[i] | open[i] << 1 | unknown);
    }
}

static inline void join_sea(gb_survey *survey, gb_band band) {
    const uint64_t *open = open_above(survey, band);
    const uint64_t *starts = gb_starts(&survey->sea, band), *upper_starts = starts - survey->stride;
    uint64_t *contacts = gb_survey_row(survey, CONTACTS);
    uint64_t *upper_skips = gb_survey_row(survey, UPPER_SKIPS);
    uint64_t *lower_skips = gb_survey_row(survey, LOWER_SKIPS);
    find_contacts(band, open ? open : gb_survey_row(survey, SADDLES), starts, upper_starts,
                  contacts);
    mark_left_edge(survey, band, contacts);
    if (!open) {
        gb_join_pieces(survey, &survey->sea, band, contacts, NULL, NULL);
        return;
    }
    find_skips(open, band.above, upper_starts, band.words, upper_skips);
    find_skips(open, band.top, starts, band.words, lower_skips);
    gb_join_pieces(survey, &survey->sea, band, contacts, upper_skips, lower_skips);
}

static inline bool label_sea(gb_survey *survey, gb_error *error) {
    for (gb_band band = gb_band_from(survey, 1); band.words;
         band = gb_band_from(survey, band.end)) {
        uint64_t *starts = gb_starts(&survey->sea, band);
        gb_prefetch_next(band.top, band);
        gb_prefetch_next(band.bottom, band);
        if (!survey->land_is_flat)
            gb_flatten_band(survey, &survey->land, band);
        const uint64_t *open = open_within(survey, band);
        find_pieces(band, gb_survey_row(survey, SADDLES), open, starts);
        mark_left_edge(survey, band, starts);
        if (!gb_add_pieces(survey, &survey->sea, band, error))
            return false;
        gb_prefetch_next(starts, band);
        gb_prefetch_next(gb_starts(&survey->land, band), band);
        join_sea(survey, band);
    }
    survey->kernels->unite(gb_parents(&survey->sea), &survey->joins, 0);
    return true;
}

GB_TIERED(bool, label_sea, (gb_survey * survey, gb_error *error), (survey, error));

bool gb_label_sea(gb_survey *survey, gb_error *error) {
    return label_sea_for[survey->kernels->tier](survey, error);
}
