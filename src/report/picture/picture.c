/* The sides stand next to each other. If an output is wrong where cells are too small to read, a
 * second row shows the cells around the first wrong one, enlarged. */
#include "report/picture/picture.h"

#include "base/numbers.h"
#include "report/picture/panel.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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
    gb_panel wholes[GB_SIDE_COUNT], close_up; /* in the first slot; the close-up may have no rows */
    uint32_t wrong_row, wrong_col;
    int sides, scale, slot_width, slot_height;
} layout;

static int panel_length(uint32_t cells, int cell_size) {
    int pixels = (int)GB_MIN(cells * (uint32_t)cell_size, LARGEST_PANEL);
    if (cell_size >= GB_LEGIBLE_CELL || pixels >= THINNEST_PANEL)
        return pixels;
    return (int)cells * (THINNEST_PANEL / (int)cells);
}

static uint32_t close_up_start(uint32_t centre, uint32_t size, uint32_t limit) {
    return GB_MIN(centre - GB_MIN(centre, size / 2), limit - size);
}

static void plan_close_up(layout *plan, const gb_diff *diff) {
    const gb_panel *whole = &plan->wholes[GB_SIDE_ANSWER];
    gb_panel *close_up = &plan->close_up;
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
            (gb_panel){.picture = picture, .rows = side->rows, .cols = side->cols, .box = box};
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
        cell_size_of(&picture->sides[GB_SIDE_ANSWER]) < GB_LEGIBLE_CELL)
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

static caption caption_close_up(const gb_panel *panel) {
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

static gb_panel moved_to(const layout *plan, gb_panel panel, gb_side side) {
    panel.side = side;
    panel.box.x += (int)side * (plan->slot_width + MARGIN * plan->scale);
    return panel;
}

static void draw_side(gb_raster *raster, const gb_picture *picture, const layout *plan,
                      gb_side side) {
    int scale = plan->scale;
    gb_panel whole = moved_to(plan, plan->wholes[side], side);
    gb_draw_panel(raster, &whole);
    const gb_panel *answer = &plan->wholes[GB_SIDE_ANSWER];
    if (plan->close_up.rows && whole.rows == answer->rows && whole.cols == answer->cols) {
        gb_panel close_up = moved_to(plan, plan->close_up, side);
        gb_draw_panel(raster, &close_up);
        draw_caption(raster, close_up.box, scale, caption_close_up(&close_up));
    }
    if (plan->close_up.rows && side == GB_SIDE_OUTPUT) {
        gb_draw_crosshair(raster, &whole, plan->wrong_row, plan->wrong_col, scale);
        gb_ring_faults(raster, &whole, scale);
    }
    draw_caption(raster, whole.box, scale, caption_side(picture, side));
    gb_draw_key(raster, &whole, whole.box.y + whole.box.height + LINE / 2 * scale, plan->slot_width,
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
