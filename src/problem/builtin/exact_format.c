/* Goes on after each violation as the author most likely meant it, so that one slip gives one
 * message and later ones still get their true places. */
#include "problem/builtin/violations.h"

#include "base/numbers.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct inspector {
    const gb_statement *statement;
    gb_grid *grid;
    gb_violations *violations;
    bool has_cells, gathers_cells;
    const char *line_start;
    uint64_t line;
    unsigned numbers; /* of the header, so far */
    uint32_t rows;    /* so far */
    gb_buffer row_places;
} inspector;

typedef struct row_place {
    uint64_t line, column;
} row_place;

/* Each message's format stands for its rule. */
#define FIRST(first, ...) first
#define REPORT(in, at, ...)                                                                        \
    gb_violations_add((in)->violations, FIRST(__VA_ARGS__, 0), (in)->line,                         \
                      (uint64_t)((at) - (in)->line_start) + 1, __VA_ARGS__)

static bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

static unsigned numbers_due(const inspector *in) {
    return (in->grid->format->parameter_name ? 3 : 2) - in->numbers;
}

static void check_number(inspector *in, const char *digits) {
    const gb_statement *statement = in->statement;
    const gb_grid *grid = in->grid;
    if (digits[0] == '0' && gb_is_digit(digits[1]))
        REPORT(in, digits, "a number with a leading zero");
    bool is_side = in->numbers < 2;
    const char *names[] = {"the number of rows", "the number of columns",
                           grid->format->parameter_name};
    const uint64_t values[] = {grid->cells.rows, grid->cells.cols, grid->parameter};
    uint64_t value = values[in->numbers];
    uint64_t min = is_side ? statement->min_side : statement->min_parameter;
    uint64_t max = is_side ? statement->max_side : statement->max_parameter;
    if (value < min || value > max)
        REPORT(in, digits, "%s is %" PRIu64 ", but %s allows %" PRIu64 " to %" PRIu64,
               names[in->numbers], value, statement->name, min, max);
    const gb_statement *variant = statement + 1;
    if (!is_side && value > max && variant->name && gb_statement_allows_parameter(variant, value))
        REPORT(in, digits, "hint: is --problem %s meant?", variant->name);
    in->numbers++;
}

static void check_header_line(inspector *in, const char *next, const char *end) {
    if (!gb_is_digit(*next)) {
        REPORT(in, next, "text before the header's numbers");
        return;
    }
    while (next < end && numbers_due(in)) {
        check_number(in, next);
        next += strspn(next, "0123456789");
        const char *gap = next;
        while (next < end && !gb_is_digit(*next))
            next++;
        if (gap < end && !numbers_due(in))
            REPORT(in, gap, "text after the header's last number");
        else if (gap < end && (*gap != ' ' || next != gap + 1))
            REPORT(in, gap + (*gap == ' '), "the numbers must be separated by one space");
    }
    if (numbers_due(in))
        REPORT(in, end, "the header's numbers must stand on one line");
}

static size_t character_size(const char *next, const char *end, uint32_t *code) {
    size_t size = gb_utf8_decode(next, (size_t)(end - next), code);
    return size ? size : 1;
}

static void report_foreign(inspector *in, const char *at, const char *end) {
    const char *cells = in->grid->format->cells;
    char found[32];
    uint32_t code = 0;
    if (is_blank(*at))
        snprintf(found, sizeof found, "a blank");
    else if (*at > ' ' && *at < 0x7f)
        snprintf(found, sizeof found, "'%c'", *at);
    else if (character_size(at, end, &code) > 1)
        snprintf(found, sizeof found, "the character U+%04" PRIX32, code);
    else
        snprintf(found, sizeof found, "the byte 0x%02x", (unsigned char)*at);
    REPORT(in, at, "%s where a cell must be '%c' or '%c'", found, cells[0], cells[1]);
}

/* Returns the row's length, in which any character but a blank stands for a cell. */
static size_t check_cells_one_by_one(inspector *in, const char *next, const char *end) {
    gb_plane *plane = &in->grid->cells;
    const char *cells = in->grid->format->cells;
    size_t count = 0;
    for (uint32_t code; next < end; next += character_size(next, end, &code)) {
        if (*next != cells[0] && *next != cells[1])
            report_foreign(in, next, end);
        if (in->gathers_cells && count < plane->cols)
            gb_plane_set(plane, in->rows, (uint32_t)count, *next == cells[1]);
        count += !is_blank(*next);
    }
    return count;
}

static void check_row(inspector *in, const char *first, const char *end) {
    const char *cells = in->grid->format->cells;
    size_t count = strspn(first, (const char[]){cells[0], cells[1], '\0'});
    if (first + count < end || in->gathers_cells)
        count = check_cells_one_by_one(in, first, end);
    uint32_t cols = in->grid->cells.cols;
    if (count != cols)
        REPORT(in, count < cols ? end : first + cols,
               "the row has %zu cell%s, but the header says %" PRIu32, count, count == 1 ? "" : "s",
               cols);
    row_place place = {in->line, (uint64_t)(first - in->line_start)};
    gb_buffer_append(&in->row_places, &place, sizeof place);
    in->rows++;
}

static void check_line(inspector *in, const char *line_end) {
    const char *first = in->line_start, *end = line_end;
    while (first < end && is_blank(*first))
        first++;
    while (first < end && is_blank(end[-1]))
        end--;
    if (first == end) {
        REPORT(in, in->line_start, "a blank line");
        return;
    }
    if (first > in->line_start)
        REPORT(in, in->line_start, "a blank at the start of the line");
    if (end < line_end)
        REPORT(in, end, "a blank at the end of the line");
    if (numbers_due(in))
        check_header_line(in, first, end);
    else if (in->rows < in->grid->cells.rows)
        check_row(in, first, end);
    else
        REPORT(in, first, "text after the last row");
}

static const char *find_line_end(const char *next, const char *end) {
    /* strcspn also stops at a NUL within the text. */
    while ((next += strcspn(next, "\r\n")) < end && !*next)
        next++;
    return next;
}

static void check_lines(inspector *in, gb_case_text text) {
    const char *end = text.bytes + text.size;
    for (; in->line_start < end; in->line++) {
        const char *line_end = find_line_end(in->line_start, end);
        if (line_end == end && text.cut_short)
            break;
        check_line(in, line_end);
        bool crlf = line_end[0] == '\r' && line_end[1] == '\n';
        if (line_end == end)
            REPORT(in, line_end, "the last line does not end in LF");
        else if (*line_end == '\r')
            REPORT(in, line_end, "the line ends in %s, not LF", crlf ? "CRLF" : "CR");
        in->line_start = line_end + (line_end < end) + crlf;
    }
    if (text.cut_short)
        REPORT(in, in->line_start, "the file is far too long, and is not read beyond here");
    else if (in->rows < in->grid->cells.rows)
        REPORT(in, in->line_start, "the file ends after %" PRIu32 " of %" PRIu32 " rows", in->rows,
               in->grid->cells.rows);
}

static void report_cell(void *context, uint32_t row, uint32_t col, const char *cause) {
    inspector *in = context;
    const row_place *places = (const row_place *)(void *)in->row_places.data;
    /* A rule on the whole grid cannot be judged by the part that could be read. */
    if (row == 0 && in->has_cells)
        gb_violations_add(in->violations, cause, in->rows ? places[0].line : 1, 1, "%s", cause);
    else if (row > 0 && row <= in->rows)
        gb_violations_add(in->violations, cause, places[row - 1].line, places[row - 1].column + col,
                          "%s", cause);
}

bool gb_check_exact_format(gb_case_text text, const gb_statement *statement, gb_grid *grid,
                           bool has_cells, gb_violations *violations, gb_error *error) {
    gb_plane *cells = &grid->cells;
    inspector in = {statement, grid, violations, has_cells, .line_start = text.bytes, .line = 1};
    if (strncmp(text.bytes, "\xff\xfe", 2) == 0 || strncmp(text.bytes, "\xfe\xff", 2) == 0) {
        REPORT(&in, text.bytes, "the file is UTF-16, not ASCII");
        return true;
    }
    if (strncmp(text.bytes, "\xef\xbb\xbf", 3) == 0) {
        REPORT(&in, text.bytes, "a byte-order mark");
        in.line_start += 3;
    }
    in.gathers_cells = !has_cells && GB_MAX(cells->rows, cells->cols) <= statement->max_side;
    if (in.gathers_cells) {
        if (!gb_plane_resize(cells, cells->rows, cells->cols, error))
            return false;
        gb_plane_fill(cells, false);
    }
    check_lines(&in, text);
    bool fine = !in.row_places.failed || gb_fail_memory(error);
    if (fine && statement->check_cells && (has_cells || in.gathers_cells))
        statement->check_cells(grid, report_cell, &in);
    gb_buffer_free(&in.row_places);
    return fine;
}
