/* A solved case of a plug-in as three grids of characters, for a picture. Of an answer with several
 * parts it is the one where the output goes wrong, or else the first grid. A part that is no grid
 * is shown as an excerpt of its text. */
#pragma once

#include "grid/byte_grid.h"
#include "grid/plane.h"
#include "problem/problem.h"

/* All zero is empty. */
typedef struct gb_sheets {
    const char *problem;
    char about_answer[64];
    gb_byte_grid input, answer, output;
    gb_plane faults; /* of the output */
} gb_sheets;

/* `output` is as gb_load_text gives it. With no output, it is empty and its verdict right. */
bool gb_sheets_fill(gb_sheets *sheets, gb_instance *instance, const gb_buffer *output,
                    const gb_verdict *verdict, gb_error *error);
void gb_sheets_free(gb_sheets *sheets);
