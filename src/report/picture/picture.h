/* A PNG of a case, its answer, and where an output is wrong. */
#pragma once

#include "problem/builtin/plane_case.h"

typedef struct gb_picture {
    const gb_plane_case *planes; /* solved */
    const gb_verdict *verdict;   /* NULL for no output; else the faults have been marked */
} gb_picture;

gb_content gb_picture_png(const gb_picture *picture);
