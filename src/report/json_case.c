#include "report/json_fields.h"

#include <string.h>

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
