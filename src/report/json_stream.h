/* Walks the outer levels of a JSON text, and has jansson parse the values in them one at a time, so
 * that memory does not grow with the text. Errors carry the line and column. */
#pragma once

#include "io/source.h"

#include <jansson.h>

typedef struct gb_json_place {
    uint64_t line, column;
} gb_json_place;

/* Set `place` to line 1, column 1, and `source` to one that is open. */
typedef struct gb_json_stream {
    gb_source *source;
    gb_json_place place;       /* of source->next */
    gb_json_place value_place; /* where the last value started */
    json_t *value;
} gb_json_stream;

/* Skips blanks, and gives the byte after them without taking it: EOF at the end. */
bool gb_json_peek(gb_json_stream *stream, int *next, gb_error *error);
/* Skips blanks, and takes `wanted`. */
bool gb_json_expect(gb_json_stream *stream, char wanted, gb_error *error);

/* Steps to the next member or element of what `closer` ends, or past the closer: *more tells which.
 * *more must be false before the first step. */
bool gb_json_step(gb_json_stream *stream, char closer, bool *more, gb_error *error);

/* Takes a whole value, which lasts until the next is taken and is not to be released. */
json_t *gb_json_take(gb_json_stream *stream, gb_error *error);

void gb_json_stream_free(gb_json_stream *stream);
