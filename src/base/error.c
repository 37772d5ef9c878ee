#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void describe(gb_error *error, gb_error_kind kind, const char *format, va_list arguments) {
    /* Through a copy, since the old message may be one of the arguments. */
    char message[GB_MESSAGE_MAX];
    vsnprintf(message, sizeof message, format, arguments);
    memcpy(error->message, message, strlen(message) + 1);
    error->kind = kind;
    error->line = error->column = 0;
}

void gb_error_set(gb_error *error, gb_error_kind kind, uint64_t line, uint64_t column,
                  const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(error, kind, format, arguments);
    va_end(arguments);
    error->line = line;
    error->column = column;
}

void gb_error_set_errno(gb_error *error, int number, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(error, GB_ERROR_SYSTEM, format, arguments);
    va_end(arguments);
    gb_error_set(error, GB_ERROR_SYSTEM, 0, 0, "%s: %s", error->message, strerror(number));
}

void gb_error_locate(gb_error *error, const char *file) {
    char place[48] = "";
    if (error->line && error->column)
        snprintf(place, sizeof place, ":%" PRIu64 ":%" PRIu64, error->line, error->column);
    else if (error->line)
        snprintf(place, sizeof place, ":%" PRIu64, error->line);
    /* A very long path loses its start rather than retry out the cause. */
    size_t length = strlen(file);
    size_t cut = length > GB_MESSAGE_MAX / 2 ? length - GB_MESSAGE_MAX / 2 : 0;
    gb_error_set(error, error->kind, 0, 0, "%s%s%s: %s", cut ? "..." : "", file + cut, place,
                 error->message);
}

void *gb_allocate(size_t count, size_t size, gb_error *error) {
    void *memory = calloc(count, size);
    if (!memory)
        (void)gb_fail_memory(error);
    return memory;
}
