/* Comparing two texts line by line, ignoring line-end style, blanks at the end of a line, blank
 * lines at the end and a final Ctrl-Z. Memory does not grow with a line's length. */
#pragma once

#include "io/source.h"

typedef struct gb_text_difference {
    bool found;
    uint64_t line, column;         /* of the first difference, from 1 */
    char expected[48], actual[48]; /* a little of each text from there; empty past a line's end */
} gb_text_difference;

/* Both sources are open as GB_SOURCE_TEXT. On failure, *failed is the one that was unreadable. */
bool gb_compare_lines(gb_source *expected, gb_source *actual, gb_text_difference *difference,
                      const gb_source **failed, gb_error *error);
