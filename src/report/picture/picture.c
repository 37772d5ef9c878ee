/* The sides stand next to each other. If an output is wrong where cells are too small to read, a
 * second row shows the cells around the first wrong one, enlarged. */
#include "report/picture/picture.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* One side of a case, or a region of it, drawn into a box. */

typedef struct grid_panel {
    const gb_picture *picture;
    gb_side side;
    uint32_t top, left, rows, cols; /* the region, from 0 */
    gb_box box;                     /* may have fewer pixels than the region has cells */
} grid_panel;

enum {
    LEGIBLE_CELL = 12 /* from so many pixels on, a cell shows its character */
};

enum {
    MOST_RINGS = 40,
    RING_RADIUS = 12 /* times the scale */
};

static char cell_at(const grid_panel *panel, uint32_t row, uint32_t col) {
    return panel->picture->cell(panel->picture->subject, panel->side, row, col);
}

static gb_color color_of(const grid_panel *panel, char character) {
    return panel->picture->sides[panel->side].colors[(unsigned char)character];
}

static int64_t rescale(int64_t value, int64_t from, int64_t to) {
    return value * to / from;
}

/* At least one pixel, however small the cell. */
static gb_box cell_box(const grid_panel *panel, uint32_t row, uint32_t col) {
    gb_box box = panel->box;
    return (gb_box){box.x + (int)rescale(col - panel->left, panel->cols, box.width),
                    box.y + (int)rescale(row - panel->top, panel->rows, box.height),
                    GB_MAX(box.width / (int)panel->cols, 1),
                    GB_MAX(box.height / (int)panel->rows, 1)};
}

static void draw_legible_cell(gb_raster *raster, const grid_panel *panel, uint32_t row,
                              uint32_t col) {
    char character = cell_at(panel, row, col);
    bool wrong = panel->side == GB_SIDE_OUTPUT && gb_plane_get(panel->picture->faults, row, col);
    gb_color color = wrong ? GB_ALARM : color_of(panel, character);
    gb_box box = cell_box(panel, row, col);
    int scale = box.width / LEGIBLE_CELL, gap = (scale + 1) / 2;
    box.width -= gap;
    box.height -= gap;
    gb_raster_fill(raster, box, color);
    bool dark = color == GB_SLATE || color == GB_BLUE || color == GB_GREEN || color == GB_VIOLET ||
                color == GB_ALARM;
    gb_raster_text(raster, box.x + (box.width - GB_GLYPH_WIDTH * scale) / 2,
                   box.y + (box.height - GB_GLYPH_HEIGHT * scale) / 2, scale,
                   dark ? GB_PAPER : GB_SLATE, (char[]){character, '\0'});
}

static void draw_samples(gb_raster *raster, const grid_panel *panel) {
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
static uint32_t columns_per_pixel(const grid_panel *panel) {
    return GB_MAX(panel->cols / (uint32_t)panel->box.width, 1);
}

static void draw_panel(gb_raster *raster, const grid_panel *panel) {
    gb_box cell = cell_box(panel, panel->top, panel->left);
    if (GB_MIN(cell.width, cell.height) >= LEGIBLE_CELL) {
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

/* Each of the side's characters beside its colour, as far as they fit that width. */
static void draw_key(gb_raster *raster, const grid_panel *panel, int y, int width, int scale) {
    int x = panel->box.x, letters = panel->side == GB_SIDE_OUTPUT ? 10 : 3;
    int last = x + width - letters * GB_GLYPH_PITCH * scale;
    for (const char *key = panel->picture->sides[panel->side].key; *key && x <= last; key++)
        x = draw_key_entry(raster, x, y, scale, color_of(panel, *key), (char[]){*key, '\0'});
    if (panel->side == GB_SIDE_OUTPUT)
        draw_key_entry(raster, x, y, scale, GB_ALARM, "wrong");
}

static gb_box cell_centre(const grid_panel *panel, uint32_t row, uint32_t col) {
    gb_box cell = cell_box(panel, row, col);
    return (gb_box){cell.x + cell.width / 2, cell.y + cell.height / 2, 0, 0};
}

/* For a whole grid whose cells are too small to see: rings the first wrong cells. */
static void ring_faults(gb_raster *raster, const grid_panel *panel, int scale) {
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

/* Lines across the panel that point at a cell. */
static void draw_crosshair(gb_raster *raster, const grid_panel *panel, uint32_t row, uint32_t col,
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

/* In pixels. */
enum {
    USUAL_PANEL = 800,
    LARGEST_PANEL = 2048,
    THINNEST_PANEL = 48,
    LARGEST_CELL = 36
};

/* In dots of the font. */
enum {
    MARGIN = 14,
    LINE = 12,
    NARROWEST_SLOT = 30 * GB_GLYPH_PITCH
};

/* In cells. */
enum {
    CLOSE_UP_ROWS = 13,
    CLOSE_UP_COLS = 29
};

typedef struct layout {
    grid_panel wholes[GB_SIDE_COUNT],
        close_up; /* in the first slot; the close-up may have no rows */
    uint32_t wrong_row, wrong_col;
    int sides, scale, slot_width, slot_height;
} layout;

static int panel_length(uint32_t cells, int cell_size) {
    int pixels = (int)GB_MIN(cells * (uint32_t)cell_size, LARGEST_PANEL);
    if (cell_size >= LEGIBLE_CELL || pixels >= THINNEST_PANEL)
        return pixels;
    return (int)cells * (THINNEST_PANEL / (int)cells);
}

static uint32_t close_up_start(uint32_t centre, uint32_t size, uint32_t limit) {
    return GB_MIN(centre - GB_MIN(centre, size / 2), limit - size);
}

static void plan_close_up(layout *plan, const gb_diff *diff) {
    const grid_panel *whole = &plan->wholes[GB_SIDE_ANSWER];
    grid_panel *close_up = &plan->close_up;
    plan->wrong_row = GB_MIN(diff->row, whole->rows) - 1;
    plan->wrong_col = GB_MIN(diff->col, whole->cols) - 1;
    *close_up = *whole;
    close_up->rows = GB_MIN(whole->rows, CLOSE_UP_ROWS);
    close_up->cols = GB_MIN(whole->cols, CLOSE_UP_COLS);
    close_up->top = close_up_start(plan->wrong_row, close_up->rows, whole->rows);
    close_up->left = close_up_start(plan->wrong_col, close_up->cols, whole->cols);
    int cell_size = plan->slot_width / CLOSE_UP_COLS;
    close_up->box.y += plan->slot_height + (2 * MARGIN + 3 * LINE) * plan->scale;
    close_up->box.width = (int)close_up->cols * cell_size;
    close_up->box.height = (int)close_up->rows * cell_size;
}

static int cell_size_of(const gb_picture_side *side) {
    return GB_MIN(GB_MAX(USUAL_PANEL / (int)GB_MAX(side->rows, side->cols), 1), LARGEST_CELL);
}

static layout plan_picture(const gb_picture *picture) {
    layout plan = {.sides = picture->verdict ? GB_SIDE_COUNT : GB_SIDE_OUTPUT};
    for (int i = 0; i < plan.sides; i++) {
        const gb_picture_side *side = &picture->sides[i];
        gb_box box = {.width = panel_length(side->cols, cell_size_of(side)),
                      .height = panel_length(side->rows, cell_size_of(side))};
        plan.wholes[i] =
            (grid_panel){.picture = picture, .rows = side->rows, .cols = side->cols, .box = box};
        plan.slot_width = GB_MAX(plan.slot_width, box.width);
        plan.slot_height = GB_MAX(plan.slot_height, box.height);
    }
    plan.scale = GB_MAX(GB_MAX(plan.slot_width, plan.slot_height) / 250, 2);
    plan.slot_width = GB_MAX(plan.slot_width, NARROWEST_SLOT * plan.scale);
    for (int i = 0; i < plan.sides; i++) {
        plan.wholes[i].box.x = MARGIN * plan.scale;
        plan.wholes[i].box.y = (MARGIN + 2 * LINE) * plan.scale;
    }
    if (picture->verdict && picture->verdict->diff &&
        cell_size_of(&picture->sides[GB_SIDE_ANSWER]) < LEGIBLE_CELL)
        plan_close_up(&plan, picture->verdict->diff);
    return plan;
}

typedef struct caption {
    char title[64], detail[64];
    gb_color color;
} caption;

static caption caption_output(const gb_verdict *verdict) {
    if (verdict->right)
        return (caption){"output: right", "", GB_INK};
    const gb_diff *diff = verdict->diff;
    caption text = {"output: wrong", "in its first line", GB_ALARM};
    if (!diff && !verdict->reason.line)
        *text.detail = '\0';
    if (!diff && verdict->reason.line > 1)
        snprintf(text.detail, sizeof text.detail, "in line %" PRIu64, verdict->reason.line);
    if (diff && diff->count)
        snprintf(text.title, sizeof text.title, "output: %" PRIu64 " wrong cell%s", diff->count,
                 diff->count == 1 ? "" : "s");
    if (diff)
        snprintf(text.detail, sizeof text.detail, "row %" PRIu32 ", column %" PRIu32, diff->row,
                 diff->col);
    return text;
}

static caption caption_side(const gb_picture *picture, gb_side side) {
    if (side == GB_SIDE_OUTPUT)
        return caption_output(picture->verdict);
    const gb_picture_side *input = &picture->sides[GB_SIDE_INPUT];
    caption text = {"answer", "", GB_INK};
    if (side == GB_SIDE_INPUT) {
        snprintf(text.title, sizeof text.title, "input: %.23s", picture->problem);
        snprintf(text.detail, sizeof text.detail, "%" PRIu32 " x %" PRIu32, input->rows,
                 input->cols);
    } else {
        snprintf(text.detail, sizeof text.detail, "%s", picture->about_answer);
    }
    return text;
}

static caption caption_close_up(const grid_panel *panel) {
    caption text = {.color = GB_SLATE};
    snprintf(text.title, sizeof text.title, "rows %" PRIu32 "-%" PRIu32, panel->top + 1,
             panel->top + panel->rows);
    snprintf(text.detail, sizeof text.detail, "columns %" PRIu32 "-%" PRIu32, panel->left + 1,
             panel->left + panel->cols);
    return text;
}

static void draw_caption(gb_raster *raster, gb_box below, int scale, caption text) {
    gb_raster_text(raster, below.x, below.y - 2 * LINE * scale, scale, text.color, text.title);
    gb_raster_text(raster, below.x, below.y - LINE * scale, scale, GB_SLATE, text.detail);
}

static grid_panel moved_to(const layout *plan, grid_panel panel, gb_side side) {
    panel.side = side;
    panel.box.x += (int)side * (plan->slot_width + MARGIN * plan->scale);
    return panel;
}

static void draw_side(gb_raster *raster, const gb_picture *picture, const layout *plan,
                      gb_side side) {
    int scale = plan->scale;
    grid_panel whole = moved_to(plan, plan->wholes[side], side);
    draw_panel(raster, &whole);
    const grid_panel *answer = &plan->wholes[GB_SIDE_ANSWER];
    if (plan->close_up.rows && whole.rows == answer->rows && whole.cols == answer->cols) {
        grid_panel close_up = moved_to(plan, plan->close_up, side);
        draw_panel(raster, &close_up);
        draw_caption(raster, close_up.box, scale, caption_close_up(&close_up));
    }
    if (plan->close_up.rows && side == GB_SIDE_OUTPUT) {
        draw_crosshair(raster, &whole, plan->wrong_row, plan->wrong_col, scale);
        ring_faults(raster, &whole, scale);
    }
    draw_caption(raster, whole.box, scale, caption_side(picture, side));
    draw_key(raster, &whole, whole.box.y + whole.box.height + LINE / 2 * scale, plan->slot_width,
             scale);
}

static bool write_picture(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_picture *picture = subject;
    layout plan = plan_picture(picture);
    int bottom = plan.close_up.rows ? plan.close_up.box.y + plan.close_up.box.height
                                    : plan.wholes->box.y + plan.slot_height;
    int margin = MARGIN * plan.scale, key = plan.close_up.rows ? 0 : LINE * plan.scale;
    gb_raster raster = {.width = margin + plan.sides * (plan.slot_width + margin),
                        .height = bottom + key + margin};
    raster.pixels = calloc((size_t)raster.width, (size_t)raster.height);
    if (!raster.pixels)
        return gb_fail_memory(error);
    for (int side = 0; side < plan.sides; side++)
        draw_side(&raster, picture, &plan, (gb_side)side);
    bool written = gb_raster_write_png(&raster, sink, error);
    free(raster.pixels);
    return written;
}

gb_content gb_picture_png(const gb_picture *picture) {
    return (gb_content){write_picture, picture};
}
