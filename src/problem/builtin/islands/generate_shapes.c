/* Maps made of rings and lines. */
#include "problem/builtin/islands/generate.h"

#include "base/numbers.h"

typedef struct box {
    uint32_t top, left, height, width;
} box;

/* The cells at least `depth` away from the box's outline. There must be some. */
static box inset(box outer, uint32_t depth) {
    return (box){outer.top + depth, outer.left + depth, outer.height - 2 * depth,
                 outer.width - 2 * depth};
}

static box whole_map(const gb_plane *map) {
    return (box){0, 0, map->rows, map->cols};
}

static bool has_ring_at(const gb_plane *map, uint32_t depth) {
    return 2 * depth + 3 <= GB_MIN(map->rows, map->cols);
}

/* Turns to sea the corners that the four low bits choose. A ring that lacks one corner is still one
 * island and still encloses; one that lacks two has fallen apart. */
static void chip_corners(gb_plane *map, box ring, unsigned corners) {
    for (unsigned corner = 0; corner < 4; corner++)
        if (corners >> corner & 1)
            gb_plane_set(map, ring.top + corner / 2 * (ring.height - 1),
                         ring.left + corner % 2 * (ring.width - 1), false);
}

/* Land wherever the distance to the nearest border is odd. */
void gb_draw_rings(gb_canvas *canvas) {
    gb_plane *map = canvas->cells;
    uint64_t right_half = map->cols % 2 ? GB_ODD_COLUMNS : GB_EVEN_COLUMNS;
    for (uint32_t row = 0; row < map->rows; row++) {
        uint32_t depth = GB_MIN(row, map->rows - 1 - row);
        gb_draw_span(map, row, 0, map->cols / 2, GB_ODD_COLUMNS);
        gb_draw_span(map, row, map->cols / 2, map->cols, right_half);
        if (2 * depth < map->cols)
            gb_draw_span(map, row, depth, map->cols - depth, depth % 2 ? GB_ALL_COLUMNS : 0);
    }
}

static void draw_rings_without_corners(gb_canvas *canvas, int fewest, int most) {
    gb_draw_rings(canvas);
    for (uint32_t depth = 1; has_ring_at(canvas->cells, depth); depth += 2) {
        unsigned corners;
        do
            corners = gb_random_below(&canvas->random, 16);
        while (__builtin_popcount(corners) < fewest || __builtin_popcount(corners) > most);
        chip_corners(canvas->cells, inset(whole_map(canvas->cells), depth), corners);
    }
}

void gb_draw_chipped_rings(gb_canvas *canvas) {
    draw_rings_without_corners(canvas, 1, 1);
}

void gb_draw_broken_rings(gb_canvas *canvas) {
    draw_rings_without_corners(canvas, 2, 4);
}

/* Each ring is cut below its first corner, and its loose end led on to the next ring. */
void gb_draw_spiral(gb_canvas *canvas) {
    gb_draw_rings(canvas);
    for (uint32_t depth = 1; has_ring_at(canvas->cells, depth); depth += 2) {
        gb_plane_set(canvas->cells, depth + 1, depth, false);
        if (has_ring_at(canvas->cells, depth + 1))
            gb_plane_set(canvas->cells, depth + 2, depth + 1, true);
    }
}

static uint64_t every_fourth_column(uint32_t first) {
    return UINT64_C(0x1111111111111111) << first % 4;
}

/* Diamonds round the centre. The outer ones are lone cells that meet at corners and enclose
 * nothing; the inner ones are two cells thick, and so true rings. */
void gb_draw_diamonds(gb_canvas *canvas) {
    gb_plane *map = canvas->cells;
    uint32_t middle_row = map->rows / 2, middle = map->cols / 2;
    uint32_t thick_radius = GB_MIN(map->rows, map->cols) / 4;
    for (uint32_t row = 0; row < map->rows; row++) {
        uint32_t rise = row < middle_row ? middle_row - row : row - middle_row;
        uint64_t left = every_fourth_column(middle + rise);
        uint64_t right = every_fourth_column(middle - rise);
        gb_draw_span(map, row, 0, middle, left);
        gb_draw_span(map, row, middle, map->cols, right);
        if (rise >= thick_radius)
            continue;
        uint32_t reach = thick_radius - rise;
        gb_draw_span(map, row, middle - reach + 1, middle,
                     left | every_fourth_column(middle + rise - 1));
        gb_draw_span(map, row, middle, middle + reach,
                     right | every_fourth_column(middle - rise + 1));
    }
}

void gb_draw_noisy_checker(gb_canvas *canvas) {
    gb_draw_checker(canvas);
    gb_draw_noise(canvas);
}

/* The slowest map for gridbatch's own solver that a search over repeated tiles found: a piece in
 * almost every column, saddles between them, and long chains of unions. */
void gb_draw_lattice(gb_canvas *canvas) {
    static const uint64_t rows[8] = {GB_ODD_COLUMNS,  GB_ODD_COLUMNS,  GB_EVEN_COLUMNS,
                                     GB_EVEN_COLUMNS, GB_EVEN_COLUMNS, GB_ODD_COLUMNS,
                                     GB_ALL_COLUMNS,  GB_EVEN_COLUMNS};
    for (uint32_t row = 0; row < canvas->cells->rows; row++)
        gb_draw_span(canvas->cells, row, 0, canvas->cells->cols, rows[row % 8]);
}

/* Two combs with their teeth between each other's. The lower one's teeth look like separate islands
 * until its last row. */
void gb_draw_comb(gb_canvas *canvas) {
    gb_plane *map = canvas->cells;
    for (uint32_t row = 1; row + 1 < map->rows; row++) {
        uint64_t pattern = GB_ODD_COLUMNS;
        if (row == 1 || row + 2 == map->rows)
            pattern = GB_ALL_COLUMNS;
        else if (row == 2)
            pattern = every_fourth_column(1);
        else if (row + 3 == map->rows)
            pattern = every_fourth_column(3);
        gb_draw_span(map, row, 0, map->cols, pattern);
    }
}

enum {
    LARGEST_ATOLL = 48
};

static void draw_outline(gb_plane *map, box ring) {
    uint32_t end = ring.left + ring.width;
    gb_draw_span(map, ring.top, ring.left, end, GB_ALL_COLUMNS);
    gb_draw_span(map, ring.top + ring.height - 1, ring.left, end, GB_ALL_COLUMNS);
    for (uint32_t row = ring.top; row < ring.top + ring.height; row++) {
        gb_plane_set(map, row, ring.left, true);
        gb_plane_set(map, row, end - 1, true);
    }
}

static void scatter_land(gb_canvas *canvas, box area) {
    for (uint32_t row = area.top; row < area.top + area.height; row++)
        gb_draw_span(canvas->cells, row, area.left, area.left + area.width,
                     gb_random_next(&canvas->random));
}

/* Cuts the longer side near its middle, which keeps the recursion shallow, and leaves a channel. */
static box cut_off(gb_random *random, box *area) {
    box rest = *area;
    bool across = area->height > area->width;
    uint32_t side = across ? area->height : area->width;
    uint32_t kept = side / 4 + gb_random_below(random, side / 2);
    *(across ? &area->height : &area->width) = kept;
    *(across ? &rest.height : &rest.width) -= kept + 1;
    *(across ? &rest.top : &rest.left) += kept + 1;
    return rest;
}

static void fill_with_atolls(gb_canvas *canvas, box area) {
    while (GB_MIN(area.height, area.width) >= 5) {
        if (gb_cancelled(canvas->cancel))
            return;
        if (GB_MAX(area.height, area.width) > LARGEST_ATOLL ||
            gb_random_below(&canvas->random, 3) == 0) {
            fill_with_atolls(canvas, cut_off(&canvas->random, &area));
            continue;
        }
        uint64_t bits = gb_random_next(&canvas->random);
        draw_outline(canvas->cells, area);
        chip_corners(canvas->cells, area, bits & bits >> 4 & 15);
        area = inset(area, 2);
    }
    scatter_land(canvas, area);
}

/* Small rings beside and inside each other, whole or chipped, with scraps of land in their lakes.
 * Unlike a random map, it often holds dangerous islands from 7x7 on. */
void gb_draw_atolls(gb_canvas *canvas) {
    box map = whole_map(canvas->cells);
    fill_with_atolls(canvas, has_ring_at(canvas->cells, 0) ? inset(map, 1) : map);
}
