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

/* The cells go to terminals as they are, so nothing but printable ASCII may pass. */
static bool copy_window(const json_t *rows, const gb_diff *diff, char *cells) {
    if (json_array_size(rows) != diff->height)
        return false;
    for (size_t row = 0; row < diff->height; row++) {
        const json_t *line = json_array_get(rows, row);
        if (json_string_length(line) != diff->width)
            return false;
        for (size_t col = 0; col < diff->width; col++) {
            char cell = json_string_value(line)[col];
            if (cell < ' ' || cell > '~')
                return false;
            *cells++ = cell;
        }
    }
    return true;
}

static gb_diff *read_diff(gb_fields *fields, const json_t *object) {
    const json_t *input = json_object_get(object, "input");
    size_t height = json_array_size(input), width = json_string_length(json_array_get(input, 0));
    if (!height || !width || height > GB_DIFF_MAX_SIDE || width > GB_DIFF_MAX_SIDE) {
        gb_field_refuse(fields, "diff", "must have a window of 1 to 32 rows and columns");
        return NULL;
    }
    gb_diff *diff = gb_field_allocated(fields, gb_diff_new((uint32_t)height, (uint32_t)width));
    if (!diff)
        return NULL;
    diff->row = gb_field_u32(fields, object, "row");
    diff->col = gb_field_u32(fields, object, "col");
    diff->count = gb_field_u64(fields, object, "count");
    diff->by_checker = gb_field_flag(fields, object, "by_checker");
    diff->top = gb_field_u32(fields, object, "top");
    diff->left = gb_field_u32(fields, object, "left");
    if (!copy_window(input, diff, diff->input) ||
        !copy_window(json_object_get(object, "expected"), diff, diff->expected) ||
        !copy_window(json_object_get(object, "actual"), diff, diff->actual))
        gb_field_refuse(fields, "diff", "must have three windows of one size, in printable ASCII");
    return diff;
}

static void read_times(gb_fields *fields, const json_t *object, gb_record *record) {
    record->thread = gb_field_u32(fields, object, "thread");
    record->start_ns = gb_field_u64(fields, object, "start_ns");
    record->phase_ns[GB_PHASE_READ] = gb_field_u64(fields, object, "read_ns");
    record->phase_ns[GB_PHASE_SOLVE] = gb_field_u64(fields, object, "solve_ns");
    record->phase_ns[GB_PHASE_WRITE] = gb_field_u64(fields, object, "write_ns");
    record->phase_ns[GB_PHASE_CHECK] = gb_field_u64(fields, object, "check_ns");
    record->total_ns = gb_field_u64(fields, object, "total_ns");
    record->cpu_wait_ns = gb_field_u64(fields, object, "cpu_wait_ns");
    record->min_ns = gb_field_u64(fields, object, "min_ns");
    record->spread_ns = gb_field_u64(fields, object, "spread_ns");
    record->elapsed_ns = gb_field_u64(fields, object, "elapsed_ns");
    record->cpu_ns = gb_field_u64(fields, object, "cpu_ns");
    record->peak_memory_bytes = gb_field_u64(fields, object, "peak_memory_bytes");
}

void gb_json_read_case(gb_fields *fields, const json_t *object, gb_record *record) {
    *record = (gb_record){0};
    record->name = gb_field_keep(fields, gb_field_bytes(fields, object, "name", "name_hex"));
    if (!json_is_string(json_object_get(object, "name")))
        gb_field_refuse(fields, "name", "is missing from a case");
    if (!gb_status_parse(gb_field_text(fields, object, "status"), &record->status))
        gb_field_refuse(fields, "status", "of a case is missing or unknown");

    const char *problem = gb_field_text(fields, object, "problem");
    if (*problem)
        record->problem = gb_field_keep(fields, problem);
    const char *message = gb_field_text(fields, object, "message");
    if (*message || gb_status_failed(record->status))
        record->message = gb_field_allocated(fields, strdup(message));
    const json_t *diff = gb_field_object(fields, object, "diff");
    if (diff)
        record->diff = read_diff(fields, diff);

    record->reused = gb_field_flag(fields, object, "reused");
    record->updated = gb_field_flag(fields, object, "updated");
    record->rows = gb_field_u32(fields, object, "rows");
    record->cols = gb_field_u32(fields, object, "cols");
    record->part = gb_field_u32(fields, object, "part");
    record->input_bytes = gb_field_u64(fields, object, "input_bytes");
    record->input_id = gb_field_id(fields, object, "input_id");
    record->output_bytes = gb_field_u64(fields, object, "output_bytes");
    read_times(fields, object, record);
}
