/* Seeing a grid in a generator's text: a line of numbers with the size among them, and then the
 * rows. */
#pragma once

#include "grid/grid.h"

/* A bit for each place in the header that has held the number of rows, or of columns, in every text
 * so far. */
typedef struct gb_size_places {
    unsigned rows, cols;
} gb_size_places;

/* False, with `places` as it was, if the text is no such grid. */
bool gb_narrow_size_places(const gb_buffer *text, gb_size_places *places);
/* For a text that `places` was narrowed by. `format` and `own` become the grid's; *blank is its
 * background. */
bool gb_read_text_grid(const gb_buffer *text, gb_size_places places, gb_format *format,
                       gb_own_format *own, gb_grid *grid, char *blank, gb_error *error);
bool gb_spell_text_grid(const gb_grid *grid, gb_buffer *text);
