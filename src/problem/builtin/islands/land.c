/* Stage 2. A piece of land goes on into the next column only along one of the strip's two rows.
 * Each piece gets a number, and is united with the pieces that it touches in the strip above.
 *
 *     above     . # # # # . .     piece 1
 *     strip     # # . . # . #     pieces 2 (columns 0 and 1), 3 (3 and 4) and 4 (6)
 *               . # . # # . #
 *     starts    1 0 0 1 0 0 1
 *     contacts  0 1 0 0 1 0 0     unite 1 with 2, and 1 with 3
 *
 * The piece at a column is found by counting the starts up to it. */
#include "kernels/tiered.h"
#include "problem/builtin/islands/pieces.h"

/* Where the band's pieces start. */
static inline void find_pieces(gb_band band, uint64_t *restrict starts) {
    const uint64_t *top = band.top, *bottom = band.bottom;
    for (size_t i = 0; i < band.words; i++) {
        uint64_t top_continues = top[i] & gb_left_of(top + i);
        uint64_t bottom_continues = bottom[i] & gb_left_of(bottom + i);
        starts[i] = (top[i] | bottom[i]) & ~(top_continues | bottom_continues);
    }
}

/* Where they touch those above. */
static inline void find_contacts(gb_band band, const uint64_t *starts, const uint64_t *upper_starts,
                                 uint64_t *restrict contacts) {
    const uint64_t *top = band.top, *above = band.above;
    for (size_t i = 0; i < band.words; i++) {
        /* A word knows the one before only by its last column. */
        uint64_t unknown = ~(*(top + i - 1) & *(above + i - 1)) >> 63;
        contacts[i] = gb_first_contacts(top[i] & above[i], starts[i] | upper_starts[i] | unknown);
    }
}

static inline bool label_land(gb_survey *survey, gb_error *error) {
    gb_pieces *land = &survey->land;
    uint64_t *contacts = gb_survey_row(survey, 0);
    for (gb_band band = gb_band_from(survey, 1); band.words;
         band = gb_band_from(survey, band.end)) {
        uint64_t *starts = gb_starts(land, band);
        find_pieces(band, starts);
        find_contacts(band, starts, starts - survey->stride, contacts);
        if (!gb_add_pieces(survey, land, band, error))
            return false;
        gb_join_pieces(survey, land, band, contacts, NULL, NULL);
    }
    survey->kernels->unite(gb_parents(land), &survey->joins, 0);
    return true;
}

GB_TIERED(bool, label_land, (gb_survey * survey, gb_error *error), (survey, error));

bool gb_label_land(gb_survey *survey, gb_error *error) {
    return label_land_for[survey->kernels->tier](survey, error);
}
