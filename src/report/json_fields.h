/* Typed access to a report's fields. The first fault sticks, and each getter then still returns
 * something harmless, so a reader checks once at the end. An absent or null field is zero. */
#pragma once

#include "base/arena.h"
#include "io/source.h"
#include "result/record.h"

#include <jansson.h>

/* Walks the outer levels of a JSON text, and has jansson parse the values in them one at a time, so
 * that memory does not grow with the text. Errors carry the line and column. */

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

typedef struct gb_fields {
    const gb_json_stream *stream; /* tells the place of a fault */
    gb_arena *arena;              /* keeps the texts that are copied */
    bool failed;
    gb_error fault;
} gb_fields;

/* Records that `key` "must be ...", or whatever `complaint` says. */
void gb_field_refuse(gb_fields *fields, const char *key, const char *complaint);
/* Records that memory ran out if `memory` is NULL, and returns it. */
void *gb_field_allocated(gb_fields *fields, void *memory);

/* For a value that is already at hand. `key` only names it in a fault. */
const json_t *gb_value_object(gb_fields *fields, const json_t *value, const char *key);
uint64_t gb_value_u64(gb_fields *fields, const json_t *value, const char *key);
const char *gb_value_text(gb_fields *fields, const json_t *value, const char *key);

const json_t *gb_field_object(gb_fields *fields, const json_t *object, const char *key);
bool gb_field_flag(gb_fields *fields, const json_t *object, const char *key);
uint64_t gb_field_u64(gb_fields *fields, const json_t *object, const char *key);
uint32_t gb_field_u32(gb_fields *fields, const json_t *object, const char *key);
/* What gb_json_id wrote. Any other text is digested, and so still equals only itself. */
uint64_t gb_field_id(gb_fields *fields, const json_t *object, const char *key);

/* Never NULL. It lasts as long as `object`. */
const char *gb_field_text(gb_fields *fields, const json_t *object, const char *key);
/* Never NULL. A copy of `text` in the arena. */
const char *gb_field_keep(gb_fields *fields, const char *text);
/* Never NULL. The bytes that `hex_key` spells, in the arena, or else the text of `key`. */
const char *gb_field_bytes(gb_fields *fields, const json_t *object, const char *key,
                           const char *hex_key);

/* Fills all of the record but its solution. It owns what it holds even after a fault. */
void gb_json_read_case(gb_fields *fields, const json_t *object, gb_record *record);
