/* Making a failing input smaller. */
#pragma once

#include "grid/grid.h"
#include "problem/builtin/builtin.h"

/* The time that shrinking gets, unless the search had more. */
#define GB_LEAST_SHRINK_NS UINT64_C(30000000000)

typedef enum gb_probe_result {
    GB_PROBE_PASSES,
    GB_PROBE_FAILS, /* in the same way as the input that is being shrunk */
    GB_PROBE_STOP
} gb_probe_result;

typedef struct gb_shrinker {
    const gb_statement *statement; /* NULL for a grid of bytes, which has an own format */
    gb_grid *candidate;            /* filled for each probe; the statement allows it */
    gb_probe_result (*probe)(void *context);
    void *context;
    char blank; /* what a cleared byte becomes */
} gb_shrinker;

/* Removes rows and columns, clears cells and lowers the parameter, until no such step keeps the
 * failure or a probe says to stop. `grid` is always the last candidate that failed. */
bool gb_shrink(const gb_shrinker *shrinker, gb_grid *grid, gb_error *error);

bool gb_grid_copy(gb_grid *grid, const gb_grid *original, gb_error *error);

/* Seeing a grid in a generator's text: a line of numbers with the size among them, and then the
 * rows. */

/* A bit for each place in the header that has held the number of rows, or of columns, in every text
 * so far. */
typedef struct gb_size_places {
    unsigned rows, cols;
} gb_size_places;

/* Where a text has its parts, so that a smaller grid can be spelled in the same way. */
typedef struct gb_text_outline {
    const char *header, *numbers[GB_MOST_NUMBERS];
    unsigned count;
    const char *cells;
    size_t rows, cols, row_end_size; /* every row but the last ends as the first does */
    const char *tail, *end;          /* the white space after the last cell */
} gb_text_outline;

/* It points into itself and into its text. The caller frees the grid's bytes. */
typedef struct gb_text_grid {
    gb_text_outline outline;
    gb_own_format own;
    gb_format format;
    gb_grid grid;
    char blank; /* its background */
} gb_text_grid;

/* False, with `places` as it was, if the text is no such grid. */
bool gb_narrow_size_places(const gb_buffer *text, gb_size_places *places);
/* For a text that `places` was narrowed by. */
bool gb_read_text_grid(const gb_buffer *text, gb_size_places places, gb_text_grid *read,
                       gb_error *error);
/* Spells another grid as that one was spelled, with all the header's other numbers. */
bool gb_spell_text_grid(const gb_text_grid *model, const gb_grid *grid, gb_buffer *text);
