#include "grid/case_parser.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_IDLE_BYTES = 1 << 20,
    MAX_TITLE_LINES = 10,
    LOOKAHEAD = 256,
    LOOK_ALLOWANCE = 64 * 1024,
    ROW_SAMPLE = 64
};

static bool within_allowance(gb_case_parser *parser) {
    if (parser->scanner.bytes - parser->cell_at > MAX_IDLE_BYTES)
        return gb_parser_fail(parser, "1 MB without a cell");
    return parser->scanner.bytes <= parser->allowance ||
           gb_parser_fail(parser, "the file is far longer than its cells need");
}

bool gb_parser_skip(gb_case_parser *parser, bool lines) {
    gb_scanner *scanner = &parser->scanner;
    for (int next;
         gb_parser_separates(parser, next = gb_scan_peek(scanner)) || (lines && next == '\n');) {
        gb_scan_take(scanner, next);
        if (!within_allowance(parser))
            return false;
    }
    return !scanner->failed;
}

/* Counts the numbers that start the rest of the line, and tells whether anything else follows. */
static unsigned numbers_ahead(gb_scanner *scanner, bool *other_text) {
    size_t available = gb_scan_fill(scanner, LOOKAHEAD + 4);
    /* A throwaway scanner, over a window that cannot move. */
    gb_source window = {
        .next = scanner->source->next, .end = scanner->source->next + available, .ended = true};
    gb_scanner ahead = gb_scan_begin(&window, scanner->error);
    unsigned numbers = 0;
    bool in_number = false;
    *other_text = false;
    for (int next; ahead.bytes < LOOKAHEAD; gb_scan_take(&ahead, next)) {
        next = gb_scan_peek(&ahead);
        if (next == '\n' || next == GB_SCAN_END)
            break;
        *other_text = !gb_is_digit(next) && !gb_is_separator(next);
        if (*other_text)
            return numbers - in_number;
        numbers += gb_is_digit(next) && !in_number;
        in_number = gb_is_digit(next);
    }
    return numbers;
}

static bool at_number(gb_scanner *scanner) {
    bool other_text;
    return gb_is_digit(gb_scan_peek(scanner)) && numbers_ahead(scanner, &other_text) > 0;
}

/* "3 3 ... ..." is a header with its rows; "3 islands" is a title. */
static bool at_header(gb_scanner *scanner) {
    bool other_text;
    unsigned numbers = numbers_ahead(scanner, &other_text);
    return numbers >= (other_text ? 2U : 1U);
}

static bool skip_title(gb_case_parser *parser, unsigned *title_lines) {
    gb_scanner *scanner = &parser->scanner;
    if (!gb_parser_skip(parser, true))
        return false;
    if (gb_scan_peek(scanner) == GB_SCAN_END)
        return gb_parser_fail_at(parser, 1, 1, "the file is empty%s",
                                 scanner->bytes ? " but for blanks" : "");
    uint64_t line = scanner->line, column = scanner->column;
    size_t available = gb_scan_fill(scanner, 2);
    bool wide = memchr(scanner->source->next, 0, GB_MIN(available, 2)) != NULL;
    for (; !at_header(scanner); ++*title_lines) {
        if (*title_lines == MAX_TITLE_LINES || gb_scan_peek(scanner) == GB_SCAN_END)
            return gb_parser_fail_at(
                parser, line, column,
                "no header: a case starts with its numbers of rows and columns%s",
                wide ? "; is this binary data, or UTF-16 without a byte-order mark?" : "");
        for (int next; (next = gb_scan_peek(scanner)) != '\n' && next != GB_SCAN_END;) {
            gb_scan_take(scanner, next);
            if (!within_allowance(parser))
                return false;
        }
        if (!gb_parser_skip(parser, true))
            return false;
    }
    return true;
}

typedef struct number {
    uint64_t value; /* UINT64_MAX for anything larger */
    uint64_t line, column;
} number;

static bool read_number(gb_case_parser *parser, number *out) {
    gb_scanner *scanner = &parser->scanner;
    *out = (number){0, scanner->line, scanner->column};
    for (int next; gb_is_digit(next = gb_scan_peek(scanner));) {
        if (__builtin_mul_overflow(out->value, 10, &out->value) ||
            __builtin_add_overflow(out->value, next - '0', &out->value))
            out->value = UINT64_MAX;
        gb_scan_take(scanner, next);
        if (!within_allowance(parser))
            return false;
    }
    return true;
}

static bool read_side(gb_case_parser *parser, const char *what, number *side) {
    if (!at_number(&parser->scanner))
        return gb_parser_fail(parser, "the header lacks the number of %s", what);
    if (!read_number(parser, side))
        return false;
    if (side->value > GB_MAX_SIDE)
        return gb_parser_fail_at(parser, side->line, side->column, "more than 1,000,000 %s", what);
    return side->value || gb_parser_fail_at(parser, side->line, side->column, "0 %s", what);
}

static const gb_format *detect_format(gb_formats formats, bool has_parameter, int first_cell) {
    const gb_format *format, *fallback = NULL;
    for (size_t i = 0; (format = formats.at(i)); i++) {
        if ((format->parameter_name != NULL) != has_parameter)
            continue;
        if (gb_cell_value(format, first_cell) >= 0)
            return format;
        if (!fallback)
            fallback = format;
    }
    return fallback;
}

/* Reads the third number if there is one, and with that settles the format. */
static bool read_parameter(gb_case_parser *parser, uint64_t header_line) {
    gb_scanner *scanner = &parser->scanner;
    if (gb_scan_fill(scanner, 2) >= 2 && scanner->source->next[0] == '-' &&
        gb_is_digit(scanner->source->next[1]))
        return gb_parser_fail(parser, "a negative number in the header");
    number third = {0, scanner->line, scanner->column};
    bool present = at_number(scanner);
    if (!present && scanner->line == header_line && gb_is_digit(gb_scan_peek(scanner)))
        return gb_parser_fail(parser, "the header's third number must be plain digits");
    if (present && !(read_number(parser, &third) && gb_parser_skip(parser, true)))
        return false;

    const gb_format *format = parser->formats.forced;
    if (!format)
        format = detect_format(parser->formats, present, gb_scan_peek(scanner));
    parser->grid->format = format;
    parser->grid->parameter = third.value;
    if (!format || (present && !format->parameter_name))
        return gb_parser_fail_at(parser, third.line, third.column,
                                 "a third number, where the header of %s has two",
                                 format ? format->name : "every problem");
    if (!present && format->parameter_name)
        return gb_parser_fail(parser, "the header lacks %s's third number, %s", format->name,
                              format->parameter_name);
    return third.value <= format->parameter_max ||
           gb_parser_fail_at(parser, third.line, third.column, "%s is more than %" PRIu64,
                             format->parameter_name, format->parameter_max);
}

static bool set_shape(gb_case_parser *parser, number rows, number cols) {
    if (rows.value * cols.value > GB_MAX_CELLS)
        return gb_parser_fail_at(parser, rows.line, rows.column,
                                 "%" PRIu64 " x %" PRIu64 " is more than 2^31 cells", rows.value,
                                 cols.value);
    gb_plane_shape(&parser->grid->cells, (uint32_t)rows.value, (uint32_t)cols.value);
    return gb_parser_skip(parser, true);
}

static bool read_own_number(gb_case_parser *parser, const gb_format *format, unsigned place,
                            number *out) {
    const gb_own_format *own = format->own;
    if (!gb_parser_skip(parser, true))
        return false;
    if (place == own->rows_at || place == own->cols_at)
        return read_side(parser, place == own->rows_at ? "rows" : "columns", out);
    if (!at_number(&parser->scanner))
        return gb_parser_fail(parser, "the header needs plain digits in place %u; %s has '%s'",
                              place + 1, format->name, own->header);
    return read_number(parser, out) &&
           (out->value <= INT64_MAX ||
            gb_parser_fail_at(parser, out->line, out->column, "a number above 2^63 - 1"));
}

static bool read_own_header(gb_case_parser *parser, const gb_format *format) {
    const gb_own_format *own = format->own;
    number numbers[GB_MOST_NUMBERS] = {0};
    parser->grid->format = format;
    for (unsigned place = 0; place < own->numbers; place++) {
        if (!read_own_number(parser, format, place, &numbers[place]))
            return false;
        parser->grid->numbers[place] = (int64_t)numbers[place].value;
    }
    if (!set_shape(parser, numbers[own->rows_at], numbers[own->cols_at]))
        return false;
    int next = gb_scan_peek(&parser->scanner);
    return !gb_is_digit(next) || gb_is_own_cell(own, next) || !at_number(&parser->scanner) ||
           gb_parser_fail(parser, "a further number, where the header of %s is '%s'", format->name,
                          own->header);
}

bool gb_parse_header(gb_case_parser *parser, unsigned *title_lines) {
    const gb_format *forced = parser->formats.forced;
    if (forced && forced->own)
        return skip_title(parser, title_lines) && read_own_header(parser, forced);
    number rows, cols;
    if (!skip_title(parser, title_lines) || !read_side(parser, "rows", &rows) ||
        !gb_parser_skip(parser, true) || !read_side(parser, "columns", &cols))
        return false;
    return set_shape(parser, rows, cols) && read_parameter(parser, cols.line);
}

static bool is_cell(gb_formats formats, int character) {
    if (formats.forced)
        return gb_cell_value(formats.forced, character) >= 0;
    for (size_t i = 0; formats.at(i); i++)
        if (gb_cell_value(formats.at(i), character) >= 0)
            return true;
    return false;
}

bool gb_parser_at_row(gb_case_parser *parser) {
    int balance = 0;
    for (int i = 0, next; i < ROW_SAMPLE; i++, gb_scan_take(&parser->scanner, next)) {
        next = gb_scan_peek(&parser->scanner);
        if (next == '\n' || next == GB_SCAN_END)
            break;
        balance += is_cell(parser->formats, next) ? 1 : gb_is_separator(next) ? 0 : -1;
    }
    return balance > 0;
}

bool gb_look_at_case(gb_source *source, gb_formats formats, gb_grid *grid, bool *is_case,
                     gb_error *error) {
    gb_case_parser parser = {gb_scan_begin(source, error), formats, grid,
                             .allowance = LOOK_ALLOWANCE};
    unsigned title_lines = 0;
    *grid = (gb_grid){0};
    /* Once it has a size, whatever else is amiss is the case's fault. */
    gb_parse_header(&parser, &title_lines);
    *is_case = grid->cells.rows && gb_parser_at_row(&parser);
    return !parser.scanner.failed;
}
