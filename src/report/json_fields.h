/* Typed access to a report's fields. The first fault sticks, and each getter then still returns
 * something harmless, so a reader checks once at the end. An absent or null field is zero. */
#pragma once

#include "base/arena.h"
#include "report/json_stream.h"
#include "result/record.h"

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
