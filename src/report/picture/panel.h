/* One side of a case, or a region of it, drawn into a box. */
#pragma once

#include "report/picture/picture.h"

typedef struct gb_panel {
    const gb_picture *picture;
    gb_side side;
    uint32_t top, left, rows, cols; /* the region, from 0 */
    gb_box box;                     /* may have fewer pixels than the region has cells */
} gb_panel;

enum {
    GB_LEGIBLE_CELL = 12 /* from so many pixels on, a cell shows its character */
};

void gb_draw_panel(gb_raster *raster, const gb_panel *panel);
/* Each of the side's characters beside its colour, as far as they fit that width. */
void gb_draw_key(gb_raster *raster, const gb_panel *panel, int y, int width, int scale);
/* For a whole grid whose cells are too small to see: rings the first wrong cells. */
void gb_ring_faults(gb_raster *raster, const gb_panel *panel, int scale);
/* Lines across the panel that point at a cell. */
void gb_draw_crosshair(gb_raster *raster, const gb_panel *panel, uint32_t row, uint32_t col,
                       int scale);
