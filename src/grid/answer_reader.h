/* Reading a text as the answer to a case. Any text can be read: what does not fit is noted. */
#pragma once

#include "grid/grid.h"
#include "grid/scanner.h"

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
