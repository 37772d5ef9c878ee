#include "judge/stress/text_grid.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct outline {
    int64_t numbers[GB_MOST_NUMBERS];
    unsigned count;
    size_t rows, cols;
    const char *cells;
} outline;

static bool outline_of(const gb_buffer *text, outline *found) {
    *found = (outline){0};
    if (!text->size)
        return false;
    const char *at = text->data, *end = at + text->size;
    for (char *after; *(at += strspn(at, " ")) != '\n'; at = after) {
        if (found->count == GB_MOST_NUMBERS || !*at || !strchr("-0123456789", *at))
            return false;
        errno = 0;
        found->numbers[found->count++] = strtoll(at, &after, 10);
        if (after == at || errno)
            return false;
    }
    found->cells = ++at;
    found->cols = strcspn(at, "\n");
    while (end > at && end[-1] == '\n')
        end--;
    size_t size = (size_t)(end - at);
    for (size_t i = 0; i < size; i++)
        if (i % (found->cols + 1) == found->cols ? at[i] != '\n' : at[i] <= ' ' || at[i] > '~')
            return false;
    found->rows = (size + 1) / (found->cols + 1);
    return found->cols && (size + 1) % (found->cols + 1) == 0 && found->rows <= GB_MAX_SIDE &&
           found->cols <= GB_MAX_SIDE;
}

bool gb_narrow_size_places(const gb_buffer *text, gb_size_places *places) {
    outline found;
    gb_size_places here = {0, 0};
    if (!outline_of(text, &found))
        return false;
    for (unsigned i = 0; i < found.count; i++) {
        here.rows |= places->rows & (unsigned)(found.numbers[i] == (int64_t)found.rows) << i;
        here.cols |= places->cols & (unsigned)(found.numbers[i] == (int64_t)found.cols) << i;
    }
    if (here.rows && here.cols)
        *places = here;
    return here.rows && here.cols;
}

bool gb_read_text_grid(const gb_buffer *text, gb_size_places places, gb_format *format,
                       gb_own_format *own, gb_grid *grid, char *blank, gb_error *error) {
    outline found;
    if (!outline_of(text, &found))
        return gb_fail(error, GB_ERROR_CONTENT, "the input is no grid");
    unsigned rows_at = (unsigned)__builtin_ctz(places.rows),
             others = places.cols & ~(1U << rows_at);
    *own = (gb_own_format){.numbers = found.count,
                           .rows_at = rows_at,
                           .cols_at = others ? (unsigned)__builtin_ctz(others) : rows_at};
    *format = (gb_format){.own = own};
    grid->format = format;
    memcpy(grid->numbers, found.numbers, sizeof grid->numbers);
    gb_plane_shape(&grid->cells, grid->bytes.rows = (uint32_t)found.rows,
                   grid->bytes.cols = (uint32_t)found.cols);
    if (!gb_byte_grid_reserve_rows(&grid->bytes, grid->bytes.rows, error))
        return false;
    size_t size = gb_byte_grid_size(&grid->bytes), counts[128] = {0};
    memcpy(gb_byte_row(&grid->bytes, 0), found.cells, size - 1);
    gb_byte_grid_end_rows(&grid->bytes);
    *blank = *found.cells;
    for (const char *cell = found.cells; cell < found.cells + size - 1; cell++)
        if (*cell != '\n' && ++counts[(unsigned char)*cell] > counts[(unsigned char)*blank])
            *blank = *cell;
    *blank = (char)(counts['.'] ? '.' : counts['0'] ? '0' : *blank);
    return true;
}

bool gb_spell_text_grid(const gb_grid *grid, gb_buffer *text) {
    const gb_own_format *own = grid->format->own;
    gb_buffer_clear(text);
    for (unsigned i = 0; i < own->numbers; i++)
        gb_buffer_printf(text, "%" PRId64 "%c",
                         i == own->rows_at   ? grid->bytes.rows
                         : i == own->cols_at ? grid->bytes.cols
                                             : grid->numbers[i],
                         i + 1 < own->numbers ? ' ' : '\n');
    return gb_buffer_append(text, gb_byte_row(&grid->bytes, 0), gb_byte_grid_size(&grid->bytes)) &&
           !text->failed;
}
