#include "report/picture/panel.h"

#include "base/numbers.h"
#include "report/picture/picture.h"

#include <stdlib.h>

enum {
    MOST_RINGS = 40,
    RING_RADIUS = 12 /* times the scale */
};

static char cell_at(const gb_panel *panel, uint32_t row, uint32_t col) {
    return panel->picture->cell(panel->picture->subject, panel->side, row, col);
}

static gb_color color_of(const gb_panel *panel, char character) {
    return panel->picture->sides[panel->side].colors[(unsigned char)character];
}

static int64_t rescale(int64_t value, int64_t from, int64_t to) {
    return value * to / from;
}

/* At least one pixel, however small the cell. */
static gb_box cell_box(const gb_panel *panel, uint32_t row, uint32_t col) {
    gb_box box = panel->box;
    return (gb_box){box.x + (int)rescale(col - panel->left, panel->cols, box.width),
                    box.y + (int)rescale(row - panel->top, panel->rows, box.height),
                    GB_MAX(box.width / (int)panel->cols, 1),
                    GB_MAX(box.height / (int)panel->rows, 1)};
}

static void draw_legible_cell(gb_raster *raster, const gb_panel *panel, uint32_t row,
                              uint32_t col) {
    char character = cell_at(panel, row, col);
    bool wrong = panel->side == GB_SIDE_OUTPUT && gb_plane_get(panel->picture->faults, row, col);
    gb_color color = wrong ? GB_ALARM : color_of(panel, character);
    gb_box box = cell_box(panel, row, col);
    int scale = box.width / GB_LEGIBLE_CELL, gap = (scale + 1) / 2;
    box.width -= gap;
    box.height -= gap;
    gb_raster_fill(raster, box, color);
    bool dark = color == GB_SLATE || color == GB_BLUE || color == GB_GREEN || color == GB_VIOLET ||
                color == GB_ALARM;
    gb_raster_text(raster, box.x + (box.width - GB_GLYPH_WIDTH * scale) / 2,
                   box.y + (box.height - GB_GLYPH_HEIGHT * scale) / 2, scale,
                   dark ? GB_PAPER : GB_SLATE, (char[]){character, '\0'});
}

static void draw_samples(gb_raster *raster, const gb_panel *panel) {
    gb_box box = panel->box;
    for (int y = 0; y < box.height; y++) {
        uint32_t row = panel->top + (uint32_t)rescale(y, box.height, panel->rows);
        uint8_t *pixels = raster->pixels + (size_t)(box.y + y) * (size_t)raster->width + box.x;
        for (int x = 0; x < box.width; x++) {
            uint32_t col = panel->left + (uint32_t)rescale(x, box.width, panel->cols);
            pixels[x] = (uint8_t)color_of(panel, cell_at(panel, row, col));
        }
    }
}

/* Moves to the first wrong cell at or after the given one, in reading order. */
static bool seek_fault(const gb_plane *faults, uint32_t *row, uint32_t *col) {
    for (; *row < faults->rows; ++*row, *col = 0) {
        for (; *col < faults->cols; *col = (*col | 63) + 1) {
            uint64_t rest = gb_plane_row(faults, *row)[*col / 64] >> *col % 64;
            if (rest) {
                *col += (uint32_t)__builtin_ctzll(rest);
                return true;
            }
        }
    }
    return false;
}

/* How many columns can be passed over without missing a pixel. */
static uint32_t columns_per_pixel(const gb_panel *panel) {
    return GB_MAX(panel->cols / (uint32_t)panel->box.width, 1);
}

void gb_draw_panel(gb_raster *raster, const gb_panel *panel) {
    gb_box cell = cell_box(panel, panel->top, panel->left);
    if (GB_MIN(cell.width, cell.height) >= GB_LEGIBLE_CELL) {
        for (uint32_t row = panel->top; row < panel->top + panel->rows; row++)
            for (uint32_t col = panel->left; col < panel->left + panel->cols; col++)
                draw_legible_cell(raster, panel, row, col);
        return;
    }
    draw_samples(raster, panel);
    /* Sampling would lose most wrong cells of a grid that is larger than its box. */
    for (uint32_t row = 0, col = 0;
         panel->side == GB_SIDE_OUTPUT && seek_fault(panel->picture->faults, &row, &col);
         col += columns_per_pixel(panel))
        gb_raster_fill(raster, cell_box(panel, row, col), GB_ALARM);
}

static int draw_key_entry(gb_raster *raster, int x, int y, int scale, gb_color color,
                          const char *text) {
    int side = GB_GLYPH_HEIGHT * scale;
    gb_raster_fill(raster, (gb_box){x, y, side, side}, color);
    return gb_raster_text(raster, x + side + 3 * scale, y, scale, GB_SLATE, text) + 8 * scale;
}

void gb_draw_key(gb_raster *raster, const gb_panel *panel, int y, int width, int scale) {
    int x = panel->box.x, letters = panel->side == GB_SIDE_OUTPUT ? 10 : 3;
    int last = x + width - letters * GB_GLYPH_PITCH * scale;
    for (const char *key = panel->picture->sides[panel->side].key; *key && x <= last; key++)
        x = draw_key_entry(raster, x, y, scale, color_of(panel, *key), (char[]){*key, '\0'});
    if (panel->side == GB_SIDE_OUTPUT)
        draw_key_entry(raster, x, y, scale, GB_ALARM, "wrong");
}

static gb_box cell_centre(const gb_panel *panel, uint32_t row, uint32_t col) {
    gb_box cell = cell_box(panel, row, col);
    return (gb_box){cell.x + cell.width / 2, cell.y + cell.height / 2, 0, 0};
}

void gb_ring_faults(gb_raster *raster, const gb_panel *panel, int scale) {
    gb_box rings[MOST_RINGS];
    int count = 0, radius = RING_RADIUS * scale;
    for (uint32_t row = 0, col = 0;
         count < MOST_RINGS && seek_fault(panel->picture->faults, &row, &col);
         col += columns_per_pixel(panel)) {
        gb_box centre = cell_centre(panel, row, col);
        bool ringed = false;
        for (int i = 0; i < count && !ringed; i++)
            ringed = abs(rings[i].x - centre.x) + abs(rings[i].y - centre.y) < radius;
        if (!ringed)
            rings[count++] = centre;
    }
    /* With more than that, they are plain to see, and rings would only hide them. */
    for (int i = 0; i < (count < MOST_RINGS ? count : 1); i++)
        gb_raster_ring(raster, rings[i].x, rings[i].y, radius - 2 * scale, radius, GB_ALARM);
}

void gb_draw_crosshair(gb_raster *raster, const gb_panel *panel, uint32_t row, uint32_t col,
                       int scale) {
    gb_box centre = cell_centre(panel, row, col), box = panel->box;
    int gap = RING_RADIUS * scale, x = centre.x - scale / 2, y = centre.y - scale / 2;
    int right = centre.x + gap, below = centre.y + gap;
    const gb_box lines[] = {{box.x, y, centre.x - gap - box.x, scale},
                            {right, y, box.x + box.width - right, scale},
                            {x, box.y, scale, centre.y - gap - box.y},
                            {x, below, scale, box.y + box.height - below}};
    for (size_t i = 0; i < GB_COUNT(lines); i++)
        gb_raster_fill(raster, lines[i], GB_INK);
}
