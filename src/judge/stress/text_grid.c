#include "judge/stress/shrink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t\r", digits[] = "0123456789", in_number[] = "0123456789+-.eE";

static size_t count_cells(const char *text) {
    size_t count = 0;
    while (text[count] > ' ' && text[count] <= '~')
        count++;
    return count;
}

static bool outline_header(gb_text_outline *found) {
    const char *at = found->header;
    for (; *(at += strspn(at, blanks)) != '\n'; at += strspn(at, in_number)) {
        if (found->count == GB_MOST_NUMBERS || !strspn(at, in_number))
            return false;
        found->numbers[found->count++] = at;
    }
    found->cells = at + 1;
    return true;
}

static bool outline_rows(gb_text_outline *found) {
    const char *row = found->cells, *row_end = row + (found->cols = count_cells(row));
    found->row_end_size = strspn(row_end, blanks) + 1;
    for (; found->cols && count_cells(row) == found->cols;
         row = found->tail + found->row_end_size) {
        found->rows++;
        found->tail = row + found->cols;
        if (found->tail + strspn(found->tail, " \t\r\n") == found->end)
            return found->rows <= GB_MAX_SIDE && found->cols <= GB_MAX_SIDE;
        if (row_end[found->row_end_size - 1] != '\n' ||
            strncmp(found->tail, row_end, found->row_end_size) != 0)
            return false;
    }
    return false;
}

static bool outline_of(const gb_buffer *text, gb_text_outline *found) {
    if (!text->size)
        return false;
    *found = (gb_text_outline){.header = text->data, .end = text->data + text->size};
    return outline_header(found) && outline_rows(found);
}

static bool number_is(const char *number, size_t value) {
    return strspn(number, digits) == strspn(number, in_number) &&
           strtoull(number, NULL, 10) == value;
}

bool gb_narrow_size_places(const gb_buffer *text, gb_size_places *places) {
    gb_text_outline found;
    gb_size_places here = {0, 0};
    if (!outline_of(text, &found))
        return false;
    for (unsigned i = 0; i < found.count; i++) {
        here.rows |= places->rows & (unsigned)number_is(found.numbers[i], found.rows) << i;
        here.cols |= places->cols & (unsigned)number_is(found.numbers[i], found.cols) << i;
    }
    if (here.rows && here.cols)
        *places = here;
    return here.rows && here.cols;
}

/* '.' or '0' if the grid has one, else its commonest cell. */
static char background_of(const gb_byte_grid *bytes) {
    size_t counts[128] = {0};
    unsigned char commonest = 0;
    for (uint32_t row = 0; row < bytes->rows; row++)
        for (uint32_t col = 0; col < bytes->cols; col++) {
            unsigned char cell = (unsigned char)gb_byte_row(bytes, row)[col];
            commonest = ++counts[cell] > counts[commonest] ? cell : commonest;
        }
    return (char)(counts['.'] ? '.' : counts['0'] ? '0' : commonest);
}

bool gb_read_text_grid(const gb_buffer *text, gb_size_places places, gb_text_grid *read,
                       gb_error *error) {
    *read = (gb_text_grid){.format.own = &read->own, .grid.format = &read->format};
    const gb_text_outline *found = &read->outline;
    if (!outline_of(text, &read->outline))
        return gb_fail(error, GB_ERROR_CONTENT, "the input is no grid");
    read->own.rows_at = (unsigned)__builtin_ctz(places.rows);
    unsigned others = places.cols & ~(1U << read->own.rows_at);
    read->own.cols_at = others ? (unsigned)__builtin_ctz(others) : read->own.rows_at;
    gb_byte_grid *bytes = &read->grid.bytes;
    gb_plane_shape(&read->grid.cells, bytes->rows = (uint32_t)found->rows,
                   bytes->cols = (uint32_t)found->cols);
    if (!gb_byte_grid_reserve_rows(bytes, bytes->rows, error))
        return false;
    for (uint32_t row = 0; row < bytes->rows; row++)
        memcpy(gb_byte_row(bytes, row), found->cells + row * (found->cols + found->row_end_size),
               found->cols);
    gb_byte_grid_end_rows(bytes);
    read->blank = background_of(bytes);
    return true;
}

static void append_part(gb_buffer *text, const char *start, const char *end) {
    gb_buffer_append(text, start, (size_t)(end - start));
}

bool gb_spell_text_grid(const gb_text_grid *model, const gb_grid *grid, gb_buffer *text) {
    const gb_text_outline *outline = &model->outline;
    const gb_byte_grid *bytes = &grid->bytes;
    const char *copied = outline->header;
    gb_buffer_clear(text);
    for (unsigned i = 0; i < outline->count; i++) {
        if (i != model->own.rows_at && i != model->own.cols_at)
            continue;
        append_part(text, copied, outline->numbers[i]);
        gb_buffer_printf(text, "%" PRIu32, i == model->own.rows_at ? bytes->rows : bytes->cols);
        copied = outline->numbers[i] + strspn(outline->numbers[i], digits);
    }
    append_part(text, copied, outline->cells);
    for (uint32_t row = 0; row < bytes->rows; row++) {
        if (row)
            gb_buffer_append(text, outline->cells + outline->cols, outline->row_end_size);
        gb_buffer_append(text, gb_byte_row(bytes, row), bytes->cols);
    }
    append_part(text, outline->tail, outline->end);
    return !text->failed;
}
