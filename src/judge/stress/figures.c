#include "judge/stress/figures.h"

#include "base/numbers.h"
#include "grid/plane.h"

typedef struct frame {
    uint32_t top, left, height, width;
} frame;

/* An outline whose corners are cut off along diagonals, `cuts` cells deep: none makes a box, the
 * most that fits a diamond. Returns the deepest cut. */
static uint32_t draw_outline(gb_plane *cells, frame area, gb_random *random) {
    uint32_t deepest = (GB_MIN(area.height, area.width) - 1) / 2, cuts[4], deepest_used = 0;
    uint32_t style = gb_random_below(random, 6);
    for (size_t corner = 0; corner < 4; corner++) {
        uint32_t any = gb_random_below(random, deepest + 1);
        const uint32_t by_style[] = {0, 0, deepest, deepest, any % 2, any};
        cuts[corner] = by_style[style];
        deepest_used = GB_MAX(deepest_used, cuts[corner]);
    }
    for (uint32_t row = 0; row < area.height; row++)
        for (uint32_t col = 0; col < area.width; col++) {
            uint32_t down = GB_MIN(row, area.height - 1 - row);
            uint32_t across = GB_MIN(col, area.width - 1 - col);
            uint32_t cut = cuts[2 * (down != row) + (across != col)];
            if (down + across == cut || (down + across > cut && (!down || !across)))
                gb_plane_set(cells, area.top + row, area.left + col, true);
        }
    return deepest_used;
}

static void draw_heart(gb_plane *cells, frame area, gb_random *random) {
    uint32_t style = gb_random_below(random, 4);
    if (style < 2) {
        gb_plane_set(cells, area.top + area.height / 2, area.left + area.width / 2, true);
        return;
    }
    for (uint32_t row = 0; row < area.height; row++)
        for (uint32_t col = 0; col < area.width; col++)
            if (style == 2 ? (row + col) % 2 == 0 : gb_random_below(random, 2))
                gb_plane_set(cells, area.top + row, area.left + col, true);
}

static bool step_inside(frame *area, uint32_t depth) {
    if (GB_MIN(area->height, area->width) <= 2 * depth)
        return false;
    *area = (frame){area->top + depth, area->left + depth, area->height - 2 * depth,
                    area->width - 2 * depth};
    return true;
}

void gb_draw_nested_figures(gb_plane *cells, gb_random *random) {
    gb_plane_fill(cells, false);
    frame area = {0, 0, cells->rows, cells->cols};
    step_inside(&area, gb_random_below(random, 4) != 0);
    while (GB_MIN(area.height, area.width) >= 4) {
        uint32_t cut = draw_outline(cells, area, random);
        if (!step_inside(&area, cut > 2 && gb_random_below(random, 2) ? 3 : 2))
            return;
    }
    draw_heart(cells, area, random);
}
