#include "problems/islands/survey.h"

/* Where the strip's pieces start, and where they touch land above. */
static void find_pieces(const uint64_t *top, size_t words, uint64_t *restrict starts,
                        uint64_t *restrict contacts) {
    const uint64_t *above = top - words, *bottom = top + words;
    for (size_t i = 0; i < words; i++) {
        uint64_t top_continues = top[i] & gb_left_of(top + i);
        uint64_t bottom_continues = bottom[i] & gb_left_of(bottom + i);
        starts[i] = (top[i] | bottom[i]) & ~(top_continues | bottom_continues);
        contacts[i] = top[i] & above[i];
    }
}

bool gb_label_land(gb_survey *survey, gb_error *error) {
    gb_pieces *land = &survey->land;
    uint64_t *contacts = gb_plane_row(survey->rows, 0);
    const uint64_t *none = gb_plane_row(survey->map, 0);
    for (size_t strip = 0; strip < survey->strips; strip++) {
        find_pieces(gb_plane_row(survey->map, 2 * strip), survey->words,
                    gb_plane_row(land->starts, strip), contacts);
        if (!gb_add_pieces(survey, land, strip, error))
            return false;
        if (strip)
            gb_join_pieces(survey, land, strip, contacts, none, none);
    }
    return true;
}
