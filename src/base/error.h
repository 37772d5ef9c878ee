/* Functions that can fail return false (or NULL) and fill the gb_error that they were given. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GB_PRINTF(format_index, first_index)                                                       \
    __attribute__((format(printf, format_index, first_index)))

typedef enum gb_error_kind {
    GB_ERROR_CONTENT, /* a file's bytes are not what they should be */
    GB_ERROR_SYSTEM,  /* reading or writing failed */
    GB_ERROR_MEMORY,
    GB_ERROR_USAGE,    /* the caller asked for something that cannot be done */
    GB_ERROR_CANCELLED /* the cancel flag was raised */
} gb_error_kind;

enum {
    GB_MESSAGE_MAX = 2048
};

typedef struct gb_error {
    gb_error_kind kind;
    uint64_t line, column; /* from 1; 0 where unknown */
    char message[GB_MESSAGE_MAX];
} gb_error;

void gb_error_set(gb_error *error, gb_error_kind kind, uint64_t line, uint64_t column,
                  const char *format, ...) GB_PRINTF(5, 6);
/* A system error: the message, then ": " and the meaning of `number`. */
void gb_error_set_errno(gb_error *error, int number, const char *format, ...) GB_PRINTF(3, 4);
/* Puts "FILE:LINE:COLUMN: " before the message, leaving out what is unknown. */
void gb_error_locate(gb_error *error, const char *file);

/* calloc, which fills the error if it fails. */
void *gb_allocate(size_t count, size_t size, gb_error *error);

/* These are all false, so that `return gb_fail(...)` reads well and analysers can see it. */
#define gb_fail(error, kind, ...) (gb_error_set(error, kind, 0, 0, __VA_ARGS__), gb_false())
#define gb_fail_at(error, line, column, ...)                                                       \
    (gb_error_set(error, GB_ERROR_CONTENT, line, column, __VA_ARGS__), gb_false())
#define gb_fail_errno(error, number, ...)                                                          \
    (gb_error_set_errno(error, number, __VA_ARGS__), gb_false())
#define gb_fail_memory(error) gb_fail(error, GB_ERROR_MEMORY, "out of memory")
#define gb_fail_cancelled(error) gb_fail(error, GB_ERROR_CANCELLED, "interrupted")
#define gb_fail_in(error, file) (gb_error_locate(error, file), gb_false())

static inline bool gb_false(void) {
    return false;
}

/* Whether work on other files can go on after it. */
static inline bool gb_error_is_local(const gb_error *error) {
    return error->kind != GB_ERROR_MEMORY && error->kind != GB_ERROR_CANCELLED;
}
