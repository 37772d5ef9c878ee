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

/* Reading a text as the answer to a case. Any text can be read: what does not fit is noted. */

/* Where the text first departs from an answer's shape and characters. */
typedef struct gb_flaw {
    bool found;

    uint32_t row, col; /* in the grid, from 1, or past it; row 0 is the header line */
    char what[48];     /* what stands there */
    char beyond[24];   /* if that is outside the grid: the rest of its line, as printable ASCII */
    uint64_t excess;   /* characters outside the grid, in the whole text */
    bool untidy; /* apart from all that: some line does not end in just an LF, or more follow */
} gb_flaw;

/* Cells that are absent or foreign get GB_CODE_FOREIGN. */
bool gb_read_answer(gb_source *source, const gb_kernels *kernels, const gb_grid *grid,
                    gb_answer *answer, gb_flaw *flaw, gb_error *error);
