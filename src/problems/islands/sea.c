#include "problems/islands/forest.h"
#include "problems/islands/survey.h"

/* The survey's rows, as this stage uses them. */
enum {
    OPEN,
    MARKS,
    UPPER_SKIPS,
    LOWER_SKIPS
};

static uint64_t *row(const gb_survey *survey, int which) {
    return gb_plane_row(survey->rows, (size_t)which);
}

/* The corners between a row and the one below where land lies on just one diagonal. */
static inline uint64_t saddles(const uint64_t *upper, const uint64_t *lower) {
    uint64_t upper_left = gb_left_of(upper);
    return (upper_left ^ *upper) & (*upper ^ *lower) & (upper_left ^ gb_left_of(lower));
}

/* Sets OPEN to the starts of land pieces that are of another island than the piece before. */
static void compare_neighbours(const gb_survey *survey, size_t strip) {
    const uint32_t *islands = gb_parents(&survey->land) + survey->land.first[strip];
    survey->kernels->differ(islands, islands + 1, gb_piece_count(&survey->land, strip) - 1,
                            survey->bits);
    survey->kernels->deposit(survey->bits, gb_plane_row(survey->land.starts, strip), survey->words,
                             row(survey, OPEN));
}

/* A saddle within a strip lies between two neighbouring land pieces. Left of the map is sea, so a
 * piece at column 0 has no start: it is piece 0. */
static void find_pieces(const uint64_t *top, const uint64_t *open, size_t words,
                        uint64_t *restrict starts) {
    const uint64_t *bottom = top + words;
    for (size_t i = 0; i < words; i++) {
        uint64_t top_blocked = top[i] | gb_left_of(top + i);
        uint64_t bottom_blocked = bottom[i] | gb_left_of(bottom + i);
        starts[i] = ~(top[i] & bottom[i]) & top_blocked & bottom_blocked &
                    ~(saddles(top + i, bottom + i) & open[i]);
    }
}

/* The saddles above a strip. Land that lies before the corner skips a start there. */
static void find_saddles(const uint64_t *top, size_t words, const uint64_t *upper_starts,
                         const uint64_t *lower_starts, uint64_t *restrict marks,
                         uint64_t *restrict upper_skips, uint64_t *restrict lower_skips) {
    const uint64_t *above = top - words;
    for (size_t i = 0; i < words; i++) {
        marks[i] = saddles(above + i, top + i);
        upper_skips[i] = marks[i] & top[i] & upper_starts[i];
        lower_skips[i] = marks[i] & above[i] & lower_starts[i];
    }
}

/* Sets OPEN to the saddles above a strip whose land is of two islands. */
static void open_saddles(const gb_survey *survey, size_t strip) {
    const gb_kernels *kernels = survey->kernels;
    gb_intervals upper = gb_strip_intervals(&survey->land, strip - 1, row(survey, UPPER_SKIPS));
    gb_intervals lower = gb_strip_intervals(&survey->land, strip, row(survey, LOWER_SKIPS));
    uint64_t *marks = row(survey, MARKS);
    find_saddles(gb_plane_row(survey->map, 2 * strip), survey->words, upper.starts, lower.starts,
                 marks, row(survey, UPPER_SKIPS), row(survey, LOWER_SKIPS));
    uint32_t *in_upper = survey->upper, *in_lower = survey->lower;
    size_t count = kernels->locate(marks, survey->words, upper, lower, in_upper, in_lower);
    const uint32_t *islands = gb_parents(&survey->land);
    for (size_t i = 0; i < count; i++) {
        in_upper[i] = islands[in_upper[i]];
        in_lower[i] = islands[in_lower[i]];
    }
    kernels->differ(in_upper, in_lower, count, survey->bits);
    kernels->deposit(survey->bits, marks, survey->words, row(survey, OPEN));
}

/* Where sea touches sea above, straight or through an open saddle. */
static void find_contacts(const uint64_t *top, const uint64_t *open, size_t words,
                          const uint64_t *upper_starts, const uint64_t *lower_starts,
                          uint64_t *restrict marks, uint64_t *restrict upper_skips,
                          uint64_t *restrict lower_skips) {
    const uint64_t *above = top - words;
    for (size_t i = 0; i < words; i++) {
        marks[i] = ~(top[i] | above[i]) | open[i];
        upper_skips[i] = open[i] & above[i] & upper_starts[i];
        lower_skips[i] = open[i] & top[i] & lower_starts[i];
    }
}

bool gb_label_sea(gb_survey *survey, gb_error *error) {
    gb_pieces *sea = &survey->sea;
    for (size_t strip = 0; strip < survey->strips; strip++) {
        const uint64_t *top = gb_plane_row(survey->map, 2 * strip);
        uint64_t *starts = gb_plane_row(sea->starts, strip);
        gb_forest_flatten(gb_parents(&survey->land), survey->land.first[strip],
                          gb_piece_count(&survey->land, strip));
        compare_neighbours(survey, strip);
        find_pieces(top, row(survey, OPEN), survey->words, starts);
        if (!gb_add_pieces(survey, sea, strip, error))
            return false;
        if (!strip)
            continue;
        /* The first strip is all one piece: number 0, the outer sea. So is every piece 0. */
        gb_parents(sea)[sea->first[strip]] = 0;
        open_saddles(survey, strip);
        find_contacts(top, row(survey, OPEN), survey->words, starts - survey->words, starts,
                      row(survey, MARKS), row(survey, UPPER_SKIPS), row(survey, LOWER_SKIPS));
        gb_join_pieces(survey, sea, strip, row(survey, MARKS), row(survey, UPPER_SKIPS),
                       row(survey, LOWER_SKIPS));
    }
    return true;
}
