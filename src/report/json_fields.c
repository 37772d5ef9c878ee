#include "report/json_fields.h"

#include "base/digest.h"

#include <stdlib.h>
#include <string.h>

static const char hex_digits[] = "0123456789abcdef";

void gb_field_refuse(gb_fields *fields, const char *key, const char *complaint) {
    gb_json_place place = fields->stream->value_place;
    if (!fields->failed)
        gb_error_set(&fields->fault, GB_ERROR_CONTENT, place.line, place.column,
                     "damaged report: \"%s\" %s", key, complaint);
    fields->failed = true;
}

void *gb_field_allocated(gb_fields *fields, void *memory) {
    if (!memory && !fields->failed)
        fields->failed = !gb_fail_memory(&fields->fault);
    return memory;
}

static bool is_absent(const json_t *value) {
    return !value || json_is_null(value);
}

const json_t *gb_value_object(gb_fields *fields, const json_t *value, const char *key) {
    if (json_is_object(value))
        return value;
    if (!is_absent(value))
        gb_field_refuse(fields, key, "must be an object");
    return NULL;
}

uint64_t gb_value_u64(gb_fields *fields, const json_t *value, const char *key) {
    if (json_is_integer(value) && json_integer_value(value) >= 0)
        return (uint64_t)json_integer_value(value);
    /* Tools that hold every number as a double may write 1e+17, or 12.5 after a calculation. */
    if (json_is_real(value) && json_real_value(value) >= 0 && json_real_value(value) < 0x1p63)
        return (uint64_t)json_real_value(value);
    if (!is_absent(value))
        gb_field_refuse(fields, key, "must be a number from 0 to 2^63");
    return 0;
}

const char *gb_value_text(gb_fields *fields, const json_t *value, const char *key) {
    if (json_is_string(value))
        return json_string_value(value);
    if (!is_absent(value))
        gb_field_refuse(fields, key, "must be a string");
    return "";
}

const json_t *gb_field_object(gb_fields *fields, const json_t *object, const char *key) {
    return gb_value_object(fields, json_object_get(object, key), key);
}

bool gb_field_flag(gb_fields *fields, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (!is_absent(value) && !json_is_boolean(value))
        gb_field_refuse(fields, key, "must be true or false");
    return json_is_true(value);
}

uint64_t gb_field_u64(gb_fields *fields, const json_t *object, const char *key) {
    return gb_value_u64(fields, json_object_get(object, key), key);
}

uint32_t gb_field_u32(gb_fields *fields, const json_t *object, const char *key) {
    uint64_t number = gb_field_u64(fields, object, key);
    if (number <= INT32_MAX)
        return (uint32_t)number;
    gb_field_refuse(fields, key, "is too large");
    return 0;
}

const char *gb_field_text(gb_fields *fields, const json_t *object, const char *key) {
    return gb_value_text(fields, json_object_get(object, key), key);
}

uint64_t gb_field_id(gb_fields *fields, const json_t *object, const char *key) {
    const char *text = gb_field_text(fields, object, key);
    size_t length = strlen(text);
    if (length == 16 && strspn(text, hex_digits) == length)
        return strtoull(text, NULL, 16);
    return length ? gb_digest(text, length, 0) : 0;
}

const char *gb_field_keep(gb_fields *fields, const char *text) {
    const char *copy = gb_field_allocated(fields, gb_arena_copy(fields->arena, text, strlen(text)));
    return copy ? copy : "";
}

const char *gb_field_bytes(gb_fields *fields, const json_t *object, const char *key,
                           const char *hex_key) {
    const char *hex = gb_field_text(fields, object, hex_key);
    size_t digits = strlen(hex);
    if (!digits)
        return gb_field_text(fields, object, key);
    char *bytes = gb_field_allocated(fields, gb_arena_allocate(fields->arena, digits / 2 + 1));
    if (!bytes)
        return "";
    for (size_t i = 0; i < digits / 2; i++)
        bytes[i] = (char)strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    if (strspn(hex, hex_digits) != digits || 2 * strlen(bytes) != digits)
        gb_field_refuse(fields, hex_key, "must be pairs of hexadecimal digits, and none 00");
    return bytes;
}
