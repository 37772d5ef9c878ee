/* Clean rows go to the kernel, a window at a time. Any row that it refuses goes to read_row, which
 * accepts every spelling and words every error; then the kernel is asked again. */
#include "grid/case_parser.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* How many bytes a file may spend outside clean rows. */
enum {
    BASE_ALLOWANCE = 8 << 20,
    ALLOWANCE_PER_CELL = 16,
    ALLOWANCE_PER_ROW = 128
};

enum {
    IN_PLACE_BYTES = 128 * 1024
};

/* The four things that differ between cells as bits and as bytes. */

static bool reserve_rows(gb_grid *grid, uint32_t rows, gb_error *error) {
    grid->bytes.rows = grid->cells.rows;
    grid->bytes.cols = grid->cells.cols;
    return grid->format->own ? gb_byte_grid_reserve_rows(&grid->bytes, rows, error)
                             : gb_plane_reserve_rows(&grid->cells, rows, error);
}

static size_t take_clean_rows(gb_case_parser *parser, const gb_kernels *kernels, gb_text_rows offer,
                              uint32_t row) {
    const gb_grid *grid = parser->grid;
    const char *text = parser->scanner.source->next;
    return grid->format->own
               ? kernels->copy_rows(text, offer, grid->format->own->table,
                                    gb_byte_row(&grid->bytes, row))
               : kernels->pack(text, offer, grid->format->cells, gb_plane_row(&grid->cells, row));
}

static void clear_row(gb_grid *grid, uint32_t row) {
    if (grid->format->own)
        gb_byte_row(&grid->bytes, row)[grid->bytes.cols] = '\n';
    else
        memset(gb_plane_row(&grid->cells, row), 0, grid->cells.stride * sizeof(uint64_t));
}

static void put_cell(gb_grid *grid, uint32_t row, uint32_t col, int value) {
    if (grid->format->own)
        gb_byte_row(&grid->bytes, row)[col] = (char)value;
    else
        gb_plane_row(&grid->cells, row)[col / 64] |= (uint64_t)value << col % 64;
}

static void suggest(const gb_case_parser *parser, int character, char *hint, size_t size) {
    const gb_format *format = parser->grid->format, *other;
    if (format->own) {
        snprintf(hint, size, "its cells are '%s'", format->own->cells);
        return;
    }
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

bool gb_parser_fail_foreign(gb_case_parser *parser) {
    char found[40], hint[128];
    gb_scan_describe(&parser->scanner, found, sizeof found);
    suggest(parser, gb_scan_peek(&parser->scanner), hint, sizeof hint);
    return gb_parser_fail(parser, "%s is no %s cell; %s", found, parser->grid->format->name, hint);
}

bool gb_parser_fail_early_end(gb_case_parser *parser, size_t row, size_t rows) {
    return gb_parser_fail(parser, "the file ends after %zu row%s of %zu", row, row == 1 ? "" : "s",
                          rows);
}

static bool fail_length(gb_case_parser *parser, uint64_t column, uint32_t row, uint32_t count) {
    const gb_plane *cells = &parser->grid->cells;
    bool swapped = row == 0 && count == cells->rows && !parser->open_ended;
    return gb_parser_fail_at(
        parser, parser->scanner.line, column, "%s%" PRIu32 " cell%s where %" PRIu32 " %s due%s",
        count > GB_MAX_SIDE ? "at least " : "", count, count == 1 ? "" : "s", cells->cols,
        cells->cols == 1 ? "is" : "are", swapped ? "; rows and columns swapped?" : "");
}

/* Adds a word's cells to the row. Those past its end are only counted. */
static bool read_word(gb_case_parser *parser, uint32_t row, uint32_t *count) {
    gb_scanner *scanner = &parser->scanner;
    gb_grid *grid = parser->grid;
    int next, value;
    while ((value = gb_cell_value(grid->format, next = gb_scan_peek(scanner))) >= 0) {
        if (*count < grid->cells.cols)
            put_cell(grid, row, *count, value);
        gb_scan_take(scanner, next);
        parser->allowance += ALLOWANCE_PER_CELL;
        if (++*count > GB_MAX_SIDE)
            return fail_length(parser, scanner->column, row, *count);
    }
    parser->cell_at = scanner->bytes;
    return gb_parser_separates(parser, next) || next == '\n' || next == GB_SCAN_END ||
           gb_parser_fail_foreign(parser);
}

/* A row is one word, or a whole line of single cells. */
static bool read_row(gb_case_parser *parser, uint32_t row, bool starts_line) {
    gb_scanner *scanner = &parser->scanner;
    gb_plane *cells = &parser->grid->cells;
    uint64_t column = scanner->column;
    uint32_t count = 0;
    clear_row(parser->grid, row);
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
    if (!(gb_parser_separates(parser, after) || after == '\t' || after == '\r' || after == '\n') ||
        !take_clean_rows(parser, kernels, (gb_text_rows){1, cells->cols, ""}, row))
        return false;
    scanner->source->next += cells->cols;
    scanner->column += cells->cols;
    return true;
}

/* Rows of bytes that end in LF are stored as they are spelled, so they can be read into place. */
static size_t read_in_place(gb_case_parser *parser, const gb_kernels *kernels, uint32_t row) {
    gb_scanner *scanner = &parser->scanner;
    gb_source *source = scanner->source;
    gb_grid *grid = parser->grid;
    size_t width = grid->cells.cols + 1,
           rows = GB_MIN(grid->cells.rows - row, IN_PLACE_BYTES / width + 1);
    if (!grid->format->own || strcmp(scanner->line_end, "\n") != 0 || source->ended ||
        gb_source_available(source) >= width)
        return 0;
    if (!reserve_rows(grid, row + (uint32_t)rows, scanner->error)) {
        scanner->failed = true;
        return 0;
    }
    scanner->failed =
        !gb_source_borrow(source, gb_byte_row(&grid->bytes, row), rows * width + 4, scanner->error);
    gb_text_rows offer = {GB_MIN(rows, gb_source_available(source) / width), grid->cells.cols,
                          "\n"};
    size_t taken = take_clean_rows(parser, kernels, offer, row);
    gb_scan_take_rows(scanner, offer, taken);
    gb_source_give_back(source);
    return taken;
}

size_t gb_parse_some_rows(gb_case_parser *parser, const gb_kernels *kernels, uint32_t row) {
    gb_scanner *scanner = &parser->scanner;
    const gb_plane *cells = &parser->grid->cells;
    size_t taken = scanner->column == 1 ? read_in_place(parser, kernels, row) : 0;
    if (taken || !gb_parser_skip(parser, true))
        return taken;
    if (gb_scan_peek(scanner) == GB_SCAN_END)
        return gb_parser_fail_early_end(parser, row, cells->rows);
    gb_text_rows offer = gb_scan_offer_rows(scanner, cells->rows - row, cells->cols);
    if (scanner->failed ||
        !reserve_rows(parser->grid, row + (offer.rows ? (uint32_t)offer.rows : 1), scanner->error))
        return 0;
    if ((taken = take_clean_rows(parser, kernels, offer, row))) {
        gb_scan_take_rows(scanner, offer, taken);
        return taken;
    }
    taken = pack_word(parser, kernels, row) ||
            read_row(parser, row, scanner->line != parser->busy_line);
    parser->busy_line = scanner->line;
    return taken;
}

static bool read_rows(gb_case_parser *parser, const gb_kernels *kernels) {
    gb_scanner *scanner = &parser->scanner;
    gb_plane *cells = &parser->grid->cells;
    for (uint32_t row = 0; row < cells->rows;) {
        size_t taken = gb_parse_some_rows(parser, kernels, row);
        if (!taken)
            return false;
        /* While they are in the cache. */
        if (parser->grid->digester)
            gb_digester_add(parser->grid->digester, gb_byte_row(&parser->grid->bytes, row),
                            taken * (cells->cols + 1));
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
        gb_source_finds_damage(source, error);
    return false;
}
