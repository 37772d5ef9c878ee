/* Stage 1. Two changes leave every island's fate as it is, and the later stages with less to do. A
 * lone cell encloses nothing, so it becomes sea. A dent in a coast leads nowhere, so it is filled.
 *
 *     . . . . . .        . . . . . .
 *     . # . # . #   ->   . # # # . .
 *     . # # # . .        . # # # . .
 */
#include "kernels/tiered.h"
#include "problem/builtin/islands/survey.h"

#include <string.h>

/* Cells with land on both sides and all along the row `closed`. If they are sea, they lead only to
 * the row `open`; and land there must touch the same ring, or filling would join two islands. Those
 * at a word's ends are not worth a look at the next word. */
static inline uint64_t dead_ends(uint64_t word, uint64_t closed, uint64_t open) {
    uint64_t walls = word & closed;
    return walls << 1 & walls >> 1 & closed & (~open | open << 1 | open >> 1);
}

/* Drops lone cells, and fills the sea's dead ends. */
static inline void draw_row(const uint64_t *from, size_t stride, uint64_t *restrict to) {
    const uint64_t *above = from - stride, *below = from + stride;
    for (size_t i = 0; i < stride; i++)
        to[i] = (from[i] & gb_any_neighbour(from + i, stride)) |
                dead_ends(from[i], above[i], below[i]) | dead_ends(from[i], below[i], above[i]);
}

static inline bool draw_map(const gb_survey *survey, const gb_plane *land) {
    for (size_t row = 0; row < 2 * survey->strips; row++)
        if (row >= 2 && row - 2 < land->rows)
            draw_row(gb_plane_row(land, row - 2), land->stride, gb_map_row(survey, row));
        else
            memset(gb_map_row(survey, row), 0, land->stride * sizeof(uint64_t));
    return !gb_plane_is_empty(survey->map);
}

GB_TIERED(bool, draw_map, (const gb_survey *survey, const gb_plane *land), (survey, land));

bool gb_draw_map(gb_survey *survey, const gb_plane *land) {
    return draw_map_for[survey->kernels->tier](survey, land);
}
