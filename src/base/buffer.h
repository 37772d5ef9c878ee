/* Growable memory. All zero is an empty buffer. */
#pragma once

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct gb_buffer {
    char *data; /* after an append, followed by a NUL that `size` does not count */
    size_t size, capacity;
    bool failed; /* stays set once memory ran out, so a series of appends needs one check */
} gb_buffer;

/* Lets a thread account for what its buffers hold, which is nearly all the memory of a case. */
typedef struct gb_allowance {
    int64_t held;
    /* Asked before that grows to `bytes`. A refusal is as if memory had run out. */
    bool (*covers)(struct gb_allowance *allowance, int64_t bytes);
} gb_allowance;

/* For the calling thread, from now on. NULL ends that. */
void gb_use_allowance(gb_allowance *allowance);

/* Makes room for `capacity` bytes in all, keeping the content. Growth is amortised. */
bool gb_buffer_reserve(gb_buffer *buffer, size_t capacity);
/* Also serves as a growable array: append whole elements, and cast `data`. */
bool gb_buffer_append(gb_buffer *buffer, const void *bytes, size_t size);
bool gb_buffer_vprintf(gb_buffer *buffer, const char *format, va_list arguments) GB_PRINTF(2, 0);
bool gb_buffer_printf(gb_buffer *buffer, const char *format, ...) GB_PRINTF(2, 3);
/* Empties the buffer and forgets a failure, keeping its memory. */
void gb_buffer_clear(gb_buffer *buffer);
void gb_buffer_free(gb_buffer *buffer);
