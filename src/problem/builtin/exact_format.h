/* The one spelling of a case that a statement allows: its numbers on one line with single spaces,
 * then each row as one word, every line ending in LF, and nothing else. */
#pragma once

#include "problem/builtin/statement.h"
#include "problem/builtin/violations.h"

typedef struct gb_case_text {
    const char *bytes; /* followed by a NUL */
    size_t size;
    bool cut_short; /* the file goes on */
} gb_case_text;

/* Holds the text to that spelling and to the statement. `grid` is what the tolerant reader made of
 * it: at least the header, and if `has_cells` everything. False only if memory ran out. */
bool gb_check_exact_format(gb_case_text text, const gb_statement *statement, gb_grid *grid,
                           bool has_cells, gb_violations *violations, gb_error *error);
