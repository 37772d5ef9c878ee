/* An image with a byte for each pixel. Whatever is drawn outside it is clipped. */
#pragma once

#include "io/sink.h"

/* They differ in lightness as well as in hue, and so stay apart for colour-blind readers. */
typedef enum gb_color {
    GB_PAPER,
    GB_INK,
    GB_PALE,
    GB_SLATE,
    GB_BLUE,
    GB_AMBER,
    GB_FADED_BLUE,
    GB_FADED_AMBER,
    GB_ALARM,
    GB_GREEN,
    GB_VIOLET,
    GB_FADED_GREEN,
    GB_FADED_SLATE,
    GB_FADED_VIOLET,
    GB_COLOR_COUNT
} gb_color;

typedef struct gb_raster {
    int width, height;
    uint8_t *pixels; /* gb_color, row by row */
} gb_raster;

typedef struct gb_box {
    int x, y, width, height;
} gb_box;

enum {
    GB_GLYPH_WIDTH = 5,
    GB_GLYPH_HEIGHT = 7,
    GB_GLYPH_PITCH = 6
};

void gb_raster_fill(gb_raster *raster, gb_box box, gb_color color);
void gb_raster_ring(gb_raster *raster, int x, int y, int inner, int outer, gb_color color);
/* In capitals, with each dot `scale` pixels wide. Returns the x after the text. */
int gb_raster_text(gb_raster *raster, int x, int y, int scale, gb_color color, const char *text);

bool gb_raster_write_png(const gb_raster *raster, gb_sink *sink, gb_error *error);
