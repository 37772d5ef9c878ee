#include "grid/plane.h"

#include "base/numbers.h"

#include <string.h>

void gb_plane_shape(gb_plane *plane, uint32_t rows, uint32_t cols) {
    plane->rows = rows;
    plane->cols = cols;
    plane->stride = cols / 64 + 1;
    plane->memory.size = 0;
}

/* memory.size counts the rows that are usable and the margins of zeros around them. */
bool gb_plane_reserve_rows(gb_plane *plane, uint32_t rows, gb_error *error) {
    enum {
        CACHE_LINE = 64
    };
    assert(rows <= plane->rows);
    gb_buffer *memory = &plane->memory;
    size_t margin = (plane->stride + 1) * sizeof(uint64_t);
    size_t size = rows * plane->stride * sizeof(uint64_t) + 2 * margin;
    if (size <= memory->size)
        return true;
    size_t old_offset = memory->size ? (size_t)((char *)plane->words - margin - memory->data) : 0;
    if (!gb_buffer_reserve(memory, size + CACHE_LINE))
        return gb_fail_memory(error);
    char *start = memory->data + -((uintptr_t)memory->data + margin) % CACHE_LINE;
    if (!memory->size)
        memset(start, 0, margin);
    else if (start != memory->data + old_offset)
        memmove(start, memory->data + old_offset, memory->size);
    plane->words = (uint64_t *)(void *)(start + margin);
    if (rows == plane->rows)
        memset(gb_plane_row(plane, rows), 0, margin);
    memory->size = size;
    return true;
}

bool gb_plane_resize(gb_plane *plane, uint32_t rows, uint32_t cols, gb_error *error) {
    gb_plane_shape(plane, rows, cols);
    return gb_plane_reserve_rows(plane, rows, error);
}

void gb_plane_clear_spare_bits(gb_plane *plane) {
    uint64_t mask = gb_plane_tail_mask(plane), *last = gb_plane_row(plane, 1) - 1;
    for (size_t row = 0, rows = plane->rows, stride = plane->stride; row < rows; row++)
        last[row * stride] &= mask;
}

void gb_plane_fill(gb_plane *plane, bool value) {
    memset(gb_plane_row(plane, 0), value ? 0xff : 0, gb_plane_bytes(plane));
    if (value)
        gb_plane_clear_spare_bits(plane);
}

bool gb_plane_copy(gb_plane *plane, const gb_plane *original, gb_error *error) {
    if (!gb_plane_resize(plane, original->rows, original->cols, error))
        return false;
    memcpy(gb_plane_row(plane, 0), gb_plane_row(original, 0), gb_plane_bytes(original));
    return true;
}

void gb_plane_view(gb_plane *plane, const gb_plane *original) {
    gb_plane_shape(plane, original->rows, original->cols);
    plane->words = original->words;
}

/* Swaps the two off-diagonal quarters of ever smaller squares. */
static void transpose_block(uint64_t block[64]) {
    uint64_t mask = UINT32_MAX;
    for (unsigned half = 32; half; half /= 2, mask ^= mask << half)
        for (unsigned top = 0; top < 64; top += 2 * half)
            for (unsigned row = top; row < top + half; row++) {
                uint64_t change = (block[row] >> half ^ block[row + half]) & mask;
                block[row] ^= change << half;
                block[row + half] ^= change;
            }
}

bool gb_plane_transpose(gb_plane *plane, const gb_plane *original, gb_error *error) {
    if (!gb_plane_resize(plane, original->cols, original->rows, error))
        return false;
    for (size_t top = 0; top <= original->rows; top += 64)
        for (size_t left = 0; left < original->cols; left += 64) {
            uint64_t block[64] = {0};
            for (size_t i = 0, end = GB_MIN(64, original->rows - top); i < end; i++)
                block[i] = gb_plane_row(original, top + i)[left / 64];
            transpose_block(block);
            for (size_t i = 0, end = GB_MIN(64, original->cols - left); i < end; i++)
                gb_plane_row(plane, left + i)[top / 64] = block[i];
        }
    return true;
}

/* If the first word is 0 and each equals the next, all are. */
bool gb_plane_is_empty(const gb_plane *plane) {
    return !*plane->words && memcmp(plane->words, plane->words + 1, gb_plane_bytes(plane)) == 0;
}

uint64_t gb_plane_count(const gb_plane *plane) {
    const uint64_t *words = gb_plane_row(plane, 0);
    uint64_t count = 0;
    for (size_t i = 0; i < plane->rows * plane->stride; i++)
        count += (uint64_t)__builtin_popcountll(words[i]);
    return count;
}

bool gb_plane_is_sound(const gb_plane *plane) {
    uint64_t stray = (uintptr_t)plane->words % 64;
    for (size_t row = 1; row <= plane->rows; row++)
        stray |= gb_plane_row(plane, row)[-1] & ~gb_plane_tail_mask(plane);
    for (size_t word = 0; word <= plane->stride; word++)
        stray |= *(plane->words - 1 - word) | gb_plane_row(plane, plane->rows)[word];
    return !stray;
}

void gb_plane_free(gb_plane *plane) {
    gb_buffer_free(&plane->memory);
    *plane = (gb_plane){0};
}
