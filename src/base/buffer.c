#include "base/buffer.h"

#include "base/numbers.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static _Thread_local gb_allowance *thread_allowance;

void gb_use_allowance(gb_allowance *allowance) {
    thread_allowance = allowance;
}

/* A large case would spend a third of its time on first touching small pages. Linux aligns a
 * mapping for huge pages, also when realloc moves it, only if its size is a multiple of theirs. */
enum {
    HUGE_PAGE = 2 << 20,
    MALLOC_HEADER = 64 /* at most */
};

static size_t fill_huge_pages(size_t capacity) {
    if (capacity < HUGE_PAGE / 2 || capacity > SIZE_MAX / 2)
        return capacity;
    return capacity + -(capacity + MALLOC_HEADER) % HUGE_PAGE;
}

/* The advice covers all of the block's mapping, or realloc could no longer move it whole. */
static void ask_for_huge_pages(char *data, size_t capacity) {
    if (capacity < HUGE_PAGE / 2)
        return;
    size_t lead = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
    madvise(data - lead, lead + malloc_usable_size(data), MADV_HUGEPAGE);
}

bool gb_buffer_reserve(gb_buffer *buffer, size_t capacity) {
    if (buffer->data && capacity <= buffer->capacity)
        return true;
    capacity = fill_huge_pages(GB_MAX(capacity, buffer->capacity + buffer->capacity / 2 + 64));
    gb_allowance *allowance = thread_allowance;
    int64_t growth = (int64_t)GB_MIN(capacity - buffer->capacity, INT64_MAX / 4);
    bool allowed = !allowance || allowance->covers(allowance, allowance->held + growth);
    char *data = allowed ? realloc(buffer->data, capacity) : NULL;
    if (!data) {
        buffer->failed = true;
        return false;
    }
    if (allowance)
        allowance->held += growth;
    ask_for_huge_pages(data, capacity);
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool gb_buffer_append(gb_buffer *buffer, const void *bytes, size_t size) {
    if (!gb_buffer_reserve(buffer, buffer->size + size + 1))
        return false;
    if (size)
        memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return true;
}

bool gb_buffer_vprintf(gb_buffer *buffer, const char *format, va_list arguments) {
    /* The second try knows the length. */
    for (size_t size = 0; gb_buffer_reserve(buffer, buffer->size + size + 1);) {
        size_t room = buffer->capacity - buffer->size;
        va_list copy;
        va_copy(copy, arguments);
        int length = vsnprintf(buffer->data + buffer->size, room, format, copy);
        va_end(copy);
        if (length < 0)
            break;
        if ((size = (size_t)length) < room) {
            buffer->size += size;
            return true;
        }
    }
    if (buffer->size < buffer->capacity)
        buffer->data[buffer->size] = '\0';
    buffer->failed = true;
    return false;
}

bool gb_buffer_printf(gb_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool printed = gb_buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
    return printed;
}

void gb_buffer_clear(gb_buffer *buffer) {
    buffer->size = 0;
    buffer->failed = false;
    if (buffer->data)
        buffer->data[0] = '\0';
}

void gb_buffer_free(gb_buffer *buffer) {
    if (thread_allowance)
        thread_allowance->held -= (int64_t)buffer->capacity;
    free(buffer->data);
    *buffer = (gb_buffer){0};
}
