/* The kinds of islands maps. Each may draw on the border, which is then turned to sea. */
#include "problem/builtin/generator.h"

#include "base/numbers.h"

/* Maps made of rings and lines. */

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
static void draw_rings(gb_canvas *canvas) {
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
    draw_rings(canvas);
    for (uint32_t depth = 1; has_ring_at(canvas->cells, depth); depth += 2) {
        unsigned corners;
        do
            corners = gb_random_below(&canvas->random, 16);
        while (__builtin_popcount(corners) < fewest || __builtin_popcount(corners) > most);
        chip_corners(canvas->cells, inset(whole_map(canvas->cells), depth), corners);
    }
}

static void draw_chipped_rings(gb_canvas *canvas) {
    draw_rings_without_corners(canvas, 1, 1);
}

static void draw_broken_rings(gb_canvas *canvas) {
    draw_rings_without_corners(canvas, 2, 4);
}

/* Each ring is cut below its first corner, and its loose end led on to the next ring. */
static void draw_spiral(gb_canvas *canvas) {
    draw_rings(canvas);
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
static void draw_diamonds(gb_canvas *canvas) {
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

static void draw_noisy_checker(gb_canvas *canvas) {
    gb_draw_checker(canvas);
    gb_draw_noise(canvas);
}

/* The slowest map for gridbatch's own solver that a search over repeated tiles found: a piece in
 * almost every column, saddles between them, and long chains of unions. */
static void draw_lattice(gb_canvas *canvas) {
    static const uint64_t rows[8] = {GB_ODD_COLUMNS,  GB_ODD_COLUMNS,  GB_EVEN_COLUMNS,
                                     GB_EVEN_COLUMNS, GB_EVEN_COLUMNS, GB_ODD_COLUMNS,
                                     GB_ALL_COLUMNS,  GB_EVEN_COLUMNS};
    for (uint32_t row = 0; row < canvas->cells->rows; row++)
        gb_draw_span(canvas->cells, row, 0, canvas->cells->cols, rows[row % 8]);
}

/* Two combs with their teeth between each other's. The lower one's teeth look like separate islands
 * until its last row. */
static void draw_comb(gb_canvas *canvas) {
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
static void draw_atolls(gb_canvas *canvas) {
    box map = whole_map(canvas->cells);
    fill_with_atolls(canvas, has_ring_at(canvas->cells, 0) ? inset(map, 1) : map);
}

/* A perfect maze of sea between walls of land, by Eller's method: row by row, remembering only
 * which rooms of the current row are already connected. */

/* Connected rooms form a circular list in the order of their columns. Passages do not cross, so a
 * room is connected to the one on its right exactly when that is the next in its list. */
typedef struct room {
    uint32_t previous, next;
} room;

static void join_with_right(room *rooms, uint32_t left) {
    uint32_t right = left + 1;
    rooms[rooms[right].previous].next = rooms[left].next;
    rooms[rooms[left].next].previous = rooms[right].previous;
    rooms[left].next = right;
    rooms[right].previous = left;
}

static void isolate(room *rooms, uint32_t index) {
    rooms[rooms[index].previous].next = rooms[index].next;
    rooms[rooms[index].next].previous = rooms[index].previous;
    rooms[index] = (room){index, index};
}

/* Every group of rooms keeps a passage down, until the last row joins them all. */
static void dig_row(gb_canvas *canvas, room *rooms, uint32_t count, uint32_t row, bool last) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t col = 2 + 2 * i;
        uint64_t coins = gb_random_next(&canvas->random);
        gb_plane_set(canvas->cells, row, col, false);
        if (i + 1 < count && rooms[i].next != i + 1 && (last || coins & 1)) {
            join_with_right(rooms, i);
            gb_plane_set(canvas->cells, row, col + 1, false);
        }
        if (last || (rooms[i].next != i && coins & 2))
            isolate(rooms, i);
        else
            gb_plane_set(canvas->cells, row + 1, col, false);
    }
}

static void draw_maze(gb_canvas *canvas) {
    gb_plane *map = canvas->cells;
    gb_plane_fill(map, true);
    if (map->rows < 5 || map->cols < 5)
        return;
    uint32_t across = (map->cols - 3) / 2, down = (map->rows - 3) / 2;
    if (!gb_buffer_reserve(&canvas->memory, across * sizeof(room)))
        return;
    room *rooms = (room *)(void *)canvas->memory.data;
    for (uint32_t i = 0; i < across; i++)
        rooms[i] = (room){i, i};
    for (uint32_t i = 0; i < down && !gb_cancelled(canvas->cancel); i++)
        dig_row(canvas, rooms, across, 2 + 2 * i, i + 1 == down);
    gb_plane_set(map, 1, 2, false); /* the entrance */
}

/* Land where a sum of smooth noises, each half as coarse as the last, rises above sea level. The
 * coarse ones make continents and lakes; the fine ones make coasts, and islands in the lakes. */

enum {
    COARSEST = 6, /* an octave's lattice points are 2^octave cells apart */
    FINEST = 2,
    TILE = 1 << COARSEST, /* the cells of one word */
    WEIGHT_BITS = 8,
    FULL_WEIGHT = 1 << WEIGHT_BITS,
    FIRST_AMPLITUDE = 64
};

typedef struct landscape {
    uint64_t seed;
    unsigned coarsest;
    uint32_t sea_level;
    uint32_t amplitudes[COARSEST + 1];
    uint32_t weights[COARSEST + 1][TILE]; /* of the further lattice point, by the offset */
} landscape;

/* 3t^2 - 2t^3, whose slope is 0 at both ends, so that the lattice does not show. */
static uint32_t smooth_step(uint32_t offset, unsigned octave) {
    uint32_t t = offset << WEIGHT_BITS >> octave;
    return t * t * (3 * FULL_WEIGHT - 2 * t) >> 2 * WEIGHT_BITS;
}

static void plan_landscape(landscape *land, gb_canvas *canvas) {
    land->seed = gb_random_next(&canvas->random);
    /* A small map gets small features, or it would be all land or all sea. */
    uint32_t side = GB_MAX(canvas->cells->rows, canvas->cells->cols);
    land->coarsest = COARSEST;
    while (land->coarsest > FINEST && side >> land->coarsest < 8)
        land->coarsest--;
    uint32_t amplitude = FIRST_AMPLITUDE, total = 0;
    for (unsigned octave = land->coarsest; octave >= FINEST; octave--) {
        land->amplitudes[octave] = amplitude;
        total += amplitude;
        amplitude = amplitude * 3 / 5;
        for (uint32_t offset = 0; offset < 1U << octave; offset++)
            land->weights[octave][offset] = smooth_step(offset, octave);
    }
    /* A little below the mean height of 127.5, so that the land hangs together round its lakes. */
    land->sea_level = total * 122 * FULL_WEIGHT * FULL_WEIGHT;
}

/* From 0 to 255. It is a hash of the place, so no lattice is stored. */
static uint32_t lattice_height(const landscape *land, unsigned octave, uint64_t y, uint64_t x) {
    gb_random hash = {land->seed + (y << 32 | x << 3 | octave)};
    return (uint32_t)(gb_random_next(&hash) >> 56);
}

static uint32_t blend(uint32_t near, uint32_t far, uint32_t weight) {
    return near * (FULL_WEIGHT - weight) + far * weight;
}

/* The octave's height where a row crosses the x-th column of its lattice. */
static uint32_t post_height(const landscape *land, unsigned octave, uint32_t row, uint32_t x) {
    uint32_t y = row >> octave;
    return land->amplitudes[octave] * blend(lattice_height(land, octave, y, x),
                                            lattice_height(land, octave, y + 1, x),
                                            land->weights[octave][row - (y << octave)]);
}

static void add_octave(const landscape *land, unsigned octave, uint32_t row, uint32_t first,
                       uint32_t width, uint32_t *restrict heights) {
    uint32_t near = post_height(land, octave, row, first >> octave);
    for (uint32_t start = 0; start < width; start += 1U << octave) {
        uint32_t far = post_height(land, octave, row, ((first + start) >> octave) + 1);
        uint32_t *between = heights + start;
        for (size_t offset = 0; offset < (size_t)1 << octave; offset++)
            between[offset] += blend(near, far, land->weights[octave][offset]);
        near = far;
    }
}

static void draw_tile(const landscape *land, gb_plane *map, uint32_t row, uint32_t first) {
    uint32_t heights[TILE] = {0};
    uint32_t width = GB_MIN(map->cols - first, (uint32_t)TILE);
    for (unsigned octave = land->coarsest; octave >= FINEST; octave--)
        add_octave(land, octave, row, first, width, heights);
    uint64_t word = 0;
    for (uint32_t bit = width; bit-- > 0;)
        word = word * 2 + (heights[bit] > land->sea_level);
    gb_plane_row(map, row)[first / TILE] = word;
}

static void draw_terrain(gb_canvas *canvas) {
    landscape land = {0};
    plan_landscape(&land, canvas);
    for (uint32_t row = 0; row < canvas->cells->rows && !gb_cancelled(canvas->cancel); row++)
        for (uint32_t first = 0; first < canvas->cells->cols; first += TILE)
            draw_tile(&land, canvas->cells, row, first);
}

const gb_kind gb_islands_kinds[] = {
    {"terrain", draw_terrain, 0},
    {"rings", draw_rings, 0},
    {"chipped-rings", draw_chipped_rings, 0},
    {"broken-rings", draw_broken_rings, 0},
    {"atolls", draw_atolls, 0},
    {"diamonds", draw_diamonds, 0},
    {"noisy-checker", draw_noisy_checker, 0.1},
    {"spiral", draw_spiral, 0},
    {"maze", draw_maze, 0},
    {"comb", draw_comb, 0},
    {"lattice", draw_lattice, 0},
    {NULL, NULL, 0},
};
