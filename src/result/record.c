#include "result/record.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const status_names[GB_STATUS_COUNT] = {
    "ok",     "wrong",        "invalid", "missing",       "error",  "timeout",
    "memory", "output-limit", "crash",   "compile-error", "skipped"};

const char *gb_status_name(gb_status status) {
    return status_names[status];
}

bool gb_status_parse(const char *name, gb_status *status) {
    for (*status = 0; *status < GB_STATUS_COUNT; ++*status)
        if (strcmp(name, status_names[*status]) == 0)
            return true;
    return false;
}

const char *gb_phase_name(gb_phase phase) {
    static const char *const names[GB_PHASE_COUNT] = {"read", "solve", "write", "check"};
    return names[phase];
}

static void add_text(gb_record *record, bool in_front, const char *format, va_list arguments) {
    char *text, *old = record->message;
    if (vasprintf(&text, format, arguments) < 0)
        return;
    char *joined = old ? gb_sprintf("%s; %s", in_front ? text : old, in_front ? old : text) : NULL;
    record->message = joined ? joined : text;
    if (joined)
        free(text);
    free(old);
}

void gb_record_set(gb_record *record, gb_status status, const char *format, ...) {
    record->status = status;
    va_list arguments;
    va_start(arguments, format);
    add_text(record, true, format, arguments);
    va_end(arguments);
}

void gb_record_note(gb_record *record, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_text(record, false, format, arguments);
    va_end(arguments);
}

static bool fail_as(gb_record *record, gb_status status, gb_error *error, const char *file) {
    if (error->kind == GB_ERROR_CANCELLED) {
        gb_record_reset(record);
        return false;
    }
    if (file)
        gb_error_locate(error, file);
    gb_record_set(record, status, "%s", error->message);
    return false;
}

bool gb_record_fail(gb_record *record, gb_error *error, const char *file) {
    return fail_as(record, GB_STATUS_ERROR, error, file);
}

bool gb_record_fail_input(gb_record *record, gb_error *error, const char *file) {
    return fail_as(record, error->kind == GB_ERROR_CONTENT ? GB_STATUS_INVALID : GB_STATUS_ERROR,
                   error, file);
}

void gb_record_take_verdict(gb_record *record, gb_record *other) {
    free(record->message);
    free(record->diff);
    record->status = other->status;
    record->message = other->message;
    record->diff = other->diff;
    *other = (gb_record){0};
}

const char *gb_record_message(const gb_record *record) {
    if (record->message)
        return record->message;
    return gb_status_failed(record->status) ? "out of memory for the message" : "";
}

void gb_record_reset(gb_record *record) {
    free(record->message);
    free(record->diff);
    *record = (gb_record){
        .name = record->name, .solution = record->solution, .status = GB_STATUS_SKIPPED};
}
