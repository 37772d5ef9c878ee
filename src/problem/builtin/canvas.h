/* What a kind of generated case draws on, and with. Drawing uses integers only, and draws random
 * numbers in separate statements, so that no machine or compiler changes a cell. */
#pragma once

#include "base/cancel.h"
#include "base/random.h"
#include "grid/plane.h"

#define GB_EVEN_COLUMNS UINT64_C(0x5555555555555555)
#define GB_ODD_COLUMNS UINT64_C(0xaaaaaaaaaaaaaaaa)
#define GB_ALL_COLUMNS UINT64_MAX

typedef struct gb_canvas {
    gb_plane *cells; /* comes all zero; what is drawn on the spare bits is wiped afterwards */
    gb_random random;
    uint64_t density;        /* in units of 2^-32 */
    gb_buffer memory;        /* for the kind's own use; if reserving it fails, so does the case */
    const gb_cancel *cancel; /* a slow kind looks at it now and then, and just stops */
} gb_canvas;

typedef struct gb_kind {
    const char *name;
    void (*draw)(gb_canvas *canvas);
    double default_density; /* 0 for a kind that takes none */
} gb_kind;

/* The kinds of every problem. A NULL name ends them. */
extern const gb_kind gb_common_kinds[];

/* Gives the columns from `first` up to `end` the bits that `pattern` has in their places. */
void gb_draw_span(gb_plane *cells, uint32_t row, uint32_t first, uint32_t end, uint64_t pattern);
/* Flips each cell with the canvas's density as its chance. */
void gb_draw_noise(gb_canvas *canvas);
void gb_draw_checker(gb_canvas *canvas);
