/* Clean rows go to the kernel, a window at a time. Any row that it refuses goes to read_row, which
 * accepts every spelling and words every error; then the kernel is asked again. */
#include "grid/case_parser.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* How many bytes a file may spend outside clean rows. */
enum {
    BASE_ALLOWANCE = 8 << 20,
    ALLOWANCE_PER_CELL = 16,
    ALLOWANCE_PER_ROW = 128
};

static void suggest(const gb_case_parser *parser, int character, char *hint, size_t size) {
    const gb_format *format = parser->grid->format, *other;
    if (character && character == format->lookalike) {
        snprintf(hint, size, "%s", format->lookalike_hint);
        return;
    }
    for (size_t i = 0; (other = parser->formats.at(i)); i++) {
        if (gb_cell_value(other, character) < 0)
            continue;
        if (other->parameter_name && !format->parameter_name)
            snprintf(hint, size, "%s needs a third number in the header", other->name);
        else if (!other->parameter_name && format->parameter_name)
            snprintf(hint, size, "the header of %s has only two numbers", other->name);
        else
            snprintf(hint, size, "is this a case of %s?", other->name);
        return;
    }
    snprintf(hint, size, "its cells are '%c' and '%c'", format->cells[0], format->cells[1]);
}

static bool fail_foreign(gb_case_parser *parser) {
    char found[40], hint[96];
    gb_scan_describe(&parser->scanner, found, sizeof found);
    suggest(parser, gb_scan_peek(&parser->scanner), hint, sizeof hint);
    return gb_parser_fail(parser, "%s is no %s cell; %s", found, parser->grid->format->name, hint);
}

static bool fail_length(gb_case_parser *parser, uint64_t column, uint32_t row, uint32_t count) {
    const gb_plane *cells = &parser->grid->cells;
    return gb_parser_fail_at(parser, parser->scanner.line, column,
                             "%s%" PRIu32 " cell%s where %" PRIu32 " %s due%s",
                             count > GB_MAX_SIDE ? "at least " : "", count, count == 1 ? "" : "s",
                             cells->cols, cells->cols == 1 ? "is" : "are",
                             row == 0 && count == cells->rows ? "; rows and columns swapped?" : "");
}

/* Adds a word's cells to the row. Those past its end are only counted. */
static bool read_word(gb_case_parser *parser, uint32_t row, uint32_t *count) {
    gb_scanner *scanner = &parser->scanner;
    gb_grid *grid = parser->grid;
    uint64_t *words = gb_plane_row(&grid->cells, row);
    int next, value;
    while ((value = gb_cell_value(grid->format, next = gb_scan_peek(scanner))) >= 0) {
        if (*count < grid->cells.cols)
            words[*count / 64] |= (uint64_t)value << *count % 64;
        gb_scan_take(scanner, next);
        parser->allowance += ALLOWANCE_PER_CELL;
        if (++*count > GB_MAX_SIDE)
            return fail_length(parser, scanner->column, row, *count);
    }
    parser->cell_at = scanner->bytes;
    return gb_is_separator(next) || next == '\n' || next == GB_SCAN_END || fail_foreign(parser);
}

/* A row is one word, or a whole line of single cells. */
static bool read_row(gb_case_parser *parser, uint32_t row, bool starts_line) {
    gb_scanner *scanner = &parser->scanner;
    gb_plane *cells = &parser->grid->cells;
    uint64_t column = scanner->column;
    uint32_t count = 0;
    memset(gb_plane_row(cells, row), 0, cells->stride * sizeof(uint64_t));
    if (!read_word(parser, row, &count))
        return false;
    for (bool apart = count == 1 && cells->cols > 1 && starts_line; apart;) {
        if (!gb_parser_skip(parser, false))
            return false;
        uint64_t word_column = scanner->column;
        uint32_t before = count;
        if (!read_word(parser, row, &count))
            return false;
        if (count > before + 1)
            return gb_parser_fail_at(parser, scanner->line, word_column,
                                     "cells without a separator, in a row of separated cells");
        apart = count > before;
    }
    return count == cells->cols || fail_length(parser, column, row, count);
}

/* A row that is clean but for what surrounds it, as in an indented file, still suits the kernel. */
static bool pack_word(gb_case_parser *parser, const gb_kernels *kernels, uint32_t row) {
    gb_scanner *scanner = &parser->scanner;
    gb_plane *cells = &parser->grid->cells;
    if (gb_scan_fill(scanner, cells->cols + 1) <= cells->cols)
        return false;
    const char *text = scanner->source->next;
    char after = text[cells->cols];
    if (!(gb_is_separator(after) || after == '\t' || after == '\r' || after == '\n') ||
        !kernels->pack(text, (gb_text_rows){1, cells->cols, ""}, parser->grid->format->cells,
                       gb_plane_row(cells, row)))
        return false;
    scanner->source->next += cells->cols;
    scanner->column += cells->cols;
    return true;
}

static bool read_rows(gb_case_parser *parser, const gb_kernels *kernels) {
    gb_scanner *scanner = &parser->scanner;
    gb_plane *cells = &parser->grid->cells;
    uint64_t busy_line = 0; /* the latest line that a row was read from without its end */
    for (uint32_t row = 0; row < cells->rows;) {
        if (!gb_parser_skip(parser, true))
            return false;
        if (gb_scan_peek(scanner) == GB_SCAN_END)
            return gb_parser_fail(parser, "the file ends after %" PRIu32 " row%s of %" PRIu32, row,
                                  row == 1 ? "" : "s", cells->rows);
        gb_text_rows offer = gb_scan_offer_rows(scanner, cells->rows - row, cells->cols);
        if (scanner->failed ||
            !gb_plane_reserve_rows(cells, row + (offer.rows ? (uint32_t)offer.rows : 1),
                                   scanner->error))
            return false;
        size_t taken = kernels->pack(scanner->source->next, offer, parser->grid->format->cells,
                                     gb_plane_row(cells, row));
        if (taken) {
            gb_scan_take_rows(scanner, offer, taken);
        } else {
            if (!pack_word(parser, kernels, row) &&
                !read_row(parser, row, scanner->line != busy_line))
                return false;
            busy_line = scanner->line;
            taken = 1;
        }
        row += (uint32_t)taken;
        parser->cell_at = scanner->bytes;
        parser->allowance += taken * ALLOWANCE_PER_ROW;
    }
    return true;
}

static bool read_end(gb_case_parser *parser) {
    gb_scanner *scanner = &parser->scanner;
    if (!gb_parser_skip(parser, true))
        return false;
    int next = gb_scan_peek(scanner);
    if (next == GB_SCAN_END)
        return !scanner->failed;
    const char *hint = "";
    if (next >= '0' && next <= '9')
        hint = "; a second case?";
    else if (gb_cell_value(parser->grid->format, next) >= 0)
        hint = "; more rows than the header says?";
    return gb_parser_fail(parser, "text after the last row%s", hint);
}

bool gb_read_case(gb_source *source, const gb_kernels *kernels, gb_formats formats, gb_grid *grid,
                  unsigned *title_lines, gb_error *error) {
    gb_case_parser parser = {.scanner = gb_scan_begin(source, error),
                             .formats = formats,
                             .grid = grid,
                             .allowance = BASE_ALLOWANCE};
    grid->format = formats.forced;
    gb_plane_shape(&grid->cells, 0, 0);
    *title_lines = 0;
    if (!gb_refuse_foreign_file(source, error))
        return false;
    if (gb_parse_header(&parser, title_lines) && read_rows(&parser, kernels) && read_end(&parser))
        return true;
    if (!parser.scanner.failed && error->kind == GB_ERROR_CONTENT)
        gb_source_blame_gzip(source, error);
    return false;
}
