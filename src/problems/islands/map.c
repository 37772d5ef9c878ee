/* Stage 1. Two changes leave every island's fate as it is, and the later stages with less to do. A
 * lone cell encloses nothing, so it becomes sea. A dent in a coast leads nowhere, so it is filled.
 *
 *     . . . . . .        . . . . . .
 *     . # . # . #   ->   . # # # . .
 *     . # # # . .        . # # # . .
 */
#include "kernels/tiered.h"
#include "problems/islands/survey.h"

#include <string.h>

/* Cells with land on both sides and all along the row `closed`. If they are sea, they lead only to
 * the row `open`; and land there must touch the same ring, or filling would join two islands. */
static inline uint64_t dead_ends(const uint64_t *word, const uint64_t *closed,
                                 const uint64_t *open) {
    return gb_left_of(word) & gb_right_of(word) & gb_left_of(closed) & *closed &
           gb_right_of(closed) & (~*open | gb_left_of(open) | gb_right_of(open));
}

/* Drops lone cells, which enclose nothing, and fills the sea's dead ends. */
static inline bool draw_map(const gb_plane *land, gb_plane *map) {
    size_t stride = land->stride, words = land->rows * stride;
    const uint64_t *from = gb_plane_row(land, 0), *above = from - stride, *below = from + stride;
    uint64_t *to = gb_plane_row(map, 2), any = 0;
    memset(gb_plane_row(map, 0), 0, 2 * stride * sizeof *to);
    for (size_t i = 0; i < words; i++)
        any |= to[i] = (from[i] & gb_any_neighbour(from + i, stride)) |
                       dead_ends(from + i, above + i, below + i) |
                       dead_ends(from + i, below + i, above + i);
    memset(to + words, 0, (map->rows - 2 - land->rows) * stride * sizeof *to);
    return any;
}

GB_TIERED(bool, draw_map, (const gb_plane *land, gb_plane *map), (land, map));

bool gb_draw_map(gb_survey *survey, const gb_plane *land) {
    return draw_map_for[survey->kernels->tier](land, survey->map);
}
