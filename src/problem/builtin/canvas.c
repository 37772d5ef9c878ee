#include "problem/builtin/generator.h"

void gb_draw_span(gb_plane *cells, uint32_t row, uint32_t first, uint32_t end, uint64_t pattern) {
    uint64_t *words = gb_plane_row(cells, row);
    for (uint32_t col = first; col < end; col = (col | 63) + 1) {
        uint64_t mask = UINT64_MAX << col % 64;
        if (col / 64 == end / 64)
            mask &= (UINT64_C(1) << end % 64) - 1;
        words[col / 64] = (words[col / 64] & ~mask) | (pattern & mask);
    }
}

/* Holds 64 random fractions against the density at once, digit by digit from the top. Each digit
 * settles half of those that are still level with it, so about seven random words are enough. */
static uint64_t biased_word(gb_random *random, uint64_t density) {
    if (density > UINT32_MAX)
        return UINT64_MAX;
    uint64_t below = 0, level = UINT64_MAX;
    for (uint32_t digits = (uint32_t)density; digits && level; digits <<= 1) {
        uint64_t differs = level & gb_random_next(random);
        if (digits >> 31)
            below |= differs;
        level &= ~differs;
    }
    return below;
}

void gb_draw_noise(gb_canvas *canvas) {
    uint64_t *words = gb_plane_row(canvas->cells, 0);
    size_t count = canvas->cells->rows * canvas->cells->stride;
    for (size_t i = 0; i < count && !gb_cancelled(canvas->cancel); i++)
        words[i] ^= biased_word(&canvas->random, canvas->density);
}

static void draw_rows(gb_plane *cells, uint64_t even_rows, uint64_t odd_rows) {
    for (uint32_t row = 0; row < cells->rows; row++)
        gb_draw_span(cells, row, 0, cells->cols, row % 2 ? odd_rows : even_rows);
}

void gb_draw_checker(gb_canvas *canvas) {
    draw_rows(canvas->cells, GB_EVEN_COLUMNS, GB_ODD_COLUMNS);
}

static void draw_empty(gb_canvas *canvas) {
    (void)canvas;
}

static void draw_full(gb_canvas *canvas) {
    gb_plane_fill(canvas->cells, true);
}

static void draw_stripes(gb_canvas *canvas) {
    draw_rows(canvas->cells, GB_ODD_COLUMNS, GB_ODD_COLUMNS);
}

const gb_kind gb_common_kinds[] = {
    {"random", gb_draw_noise, 0.5},  {"empty", draw_empty, 0},     {"full", draw_full, 0},
    {"checker", gb_draw_checker, 0}, {"stripes", draw_stripes, 0}, {NULL, NULL, 0},
};
