/* Reading a case in any of its ordinary spellings. */
#pragma once

#include "grid/grid.h"
#include "grid/scanner.h"

typedef struct gb_formats {
    const gb_format *(*at)(
        size_t index);       /* all that are known; NULL past the last. Unused with an own format */
    const gb_format *forced; /* NULL: the first that fits the header and first cell */
} gb_formats;

/* Whether a header and then a row of cells come first, after a title at most. The grid gets the
 * format and the shape. False if the source failed. */
bool gb_look_at_case(gb_source *source, gb_formats formats, gb_grid *grid, bool *is_case,
                     gb_error *error);

/* The grid's format and shape are set as soon as they are known, even if reading then fails. */
bool gb_read_case(gb_source *source, const gb_kernels *kernels, gb_formats formats, gb_grid *grid,
                  unsigned *title_lines, gb_error *error);
