/* A PNG of a case, its answer, and where an output is wrong. */
#pragma once

#include "grid/plane.h"
#include "problem/problem.h"
#include "report/picture/raster.h"

typedef enum gb_side {
    GB_SIDE_INPUT,
    GB_SIDE_ANSWER,
    GB_SIDE_OUTPUT, /* faded, but for its wrong cells; of the answer's size */
    GB_SIDE_COUNT
} gb_side;

typedef struct gb_picture_side {
    uint32_t rows, cols; /* at least 1 */
    char key[128];       /* the characters to explain */
    gb_color colors[128];
} gb_picture_side;

typedef struct gb_picture {
    const char *problem;
    char about_answer[64];
    gb_picture_side sides[GB_SIDE_COUNT];
    /* A printable ASCII character. */
    char (*cell)(const void *subject, gb_side side, uint32_t row, uint32_t col);
    const void *subject;
    const gb_verdict *verdict; /* NULL for no output */
    const gb_plane *faults;    /* the output's wrong cells */
} gb_picture;

gb_content gb_picture_png(const gb_picture *picture);

/* Of a solved case, whose faults have been marked if there is a verdict. The picture borrows all.
 */
struct gb_plane_case;
gb_picture gb_picture_of_planes(const struct gb_plane_case *planes, const gb_verdict *verdict);
struct gb_sheets;
gb_picture gb_picture_of_sheets(const struct gb_sheets *sheets, const gb_verdict *verdict);
