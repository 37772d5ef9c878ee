#include "grid/integer_grid.h"

#include <assert.h>
#include <endian.h>
#include <string.h>

#define EIGHT_DIGITS 100000000

bool gb_integer_grid_reserve(gb_buffer *memory, size_t rows, size_t cols, size_t further,
                             gridbatch_grid *grid, gb_error *error) {
    size_t stride = cols + 1;
    if (!gb_buffer_reserve(memory, (1 + (rows + 2) * stride + further) * sizeof(int64_t)))
        return gb_fail_memory(error);
    *grid = (gridbatch_grid){.integers = (int64_t *)(void *)memory->data + 1 + stride,
                             .rows = (ptrdiff_t)rows,
                             .cols = (ptrdiff_t)cols,
                             .stride = (ptrdiff_t)stride};
    return true;
}

void gb_integer_grid_frame(gridbatch_grid grid, int64_t value) {
    for (ptrdiff_t col = -1; col <= grid.cols; col++)
        grid.integers[col - grid.stride] = grid.integers[grid.rows * grid.stride + col] = value;
    for (ptrdiff_t row = 0; row < grid.rows; row++)
        grid.integers[row * grid.stride + grid.cols] = value;
}

void gb_integer_grid_fill(gridbatch_grid grid, int value) {
    assert(value == 0 || value == -1);
    int64_t *start = grid.integers - grid.stride - 1;
    memset(start, value, (size_t)(gb_integer_grid_end(grid) - start) * sizeof *start);
}

/* One digit to a byte, the first in the lowest. Each step divides all parts of the word at once. */
static inline uint64_t digits_of(uint64_t value) {
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

static inline char *spell_eight(uint64_t value, bool leads, char *text) {
    uint64_t digits = digits_of(value);
    int zeros = leads ? __builtin_ctzll(digits | UINT64_C(1) << 56) / 8 : 0;
    uint64_t bytes = htole64((digits | UINT64_C(0x3030303030303030)) >> 8 * zeros);
    memcpy(text, &bytes, sizeof bytes);
    return text + 8 - zeros;
}

static inline char *spell(int64_t value, char *text) {
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value, high = size / EIGHT_DIGITS;
    *text = '-';
    text += value < 0;
    if (!high)
        return spell_eight(size, true, text);
    if (high >= EIGHT_DIGITS)
        text = spell_eight(high / EIGHT_DIGITS, true, text);
    text = spell_eight(high % EIGHT_DIGITS, high < EIGHT_DIGITS, text);
    return spell_eight(size % EIGHT_DIGITS, false, text);
}

char *gb_spell_integer(int64_t value, char *text) {
    return spell(value, text);
}

bool gb_spell_integer_grid(gridbatch_grid grid, gb_buffer *text) {
    for (ptrdiff_t row = 0; row < grid.rows && grid.cols; row++) {
        if (!gb_buffer_reserve(text, text->size + (size_t)grid.cols * GB_INTEGER_ROOM))
            return false;
        const int64_t *values = grid.integers + row * grid.stride;
        char *end = text->data + text->size;
        for (ptrdiff_t col = 0; col < grid.cols; col++) {
            end = spell(values[col], end);
            *end++ = ' ';
        }
        end[-1] = '\n';
        text->size = (size_t)(end - text->data);
    }
    return true;
}
