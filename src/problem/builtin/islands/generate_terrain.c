/* Land where a sum of smooth noises, each half as coarse as the last, rises above sea level. The
 * coarse ones make continents and lakes; the fine ones make coasts, and islands in the lakes. */
#include "problem/builtin/islands/generate.h"

#include "base/numbers.h"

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

void gb_draw_terrain(gb_canvas *canvas) {
    landscape land = {0};
    plan_landscape(&land, canvas);
    for (uint32_t row = 0; row < canvas->cells->rows && !gb_cancelled(canvas->cancel); row++)
        for (uint32_t first = 0; first < canvas->cells->cols; first += TILE)
            draw_tile(&land, canvas->cells, row, first);
}
