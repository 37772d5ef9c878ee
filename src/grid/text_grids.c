/* The grids of a text that is read piece by piece: of integers, of rows as a declared grid has
 * them, and of whole lines. Memory grows with the rows that have arrived, never with those asked
 * for. */
#include "grid/text_reader.h"

#include "base/numbers.h"
#include "grid/integer_grid.h"

#include <stdio.h>
#include <string.h>

enum {
    CHECKED_AT_ONCE = 8 * 1024,
    MOST_PADDING = 256 << 20 /* blanks that fill up short rows */
};

static bool check_size(gb_text_reader *reader, size_t rows, size_t cols) {
    gb_case_parser *parser = &reader->parser;
    if (rows > GB_MAX_SIDE || cols > GB_MAX_SIDE)
        return gb_parser_fail_at(parser, reader->line, reader->column, "more than 1,000,000 %s",
                                 rows > GB_MAX_SIDE ? "rows" : "columns");
    return (uint64_t)rows * cols <= GB_MAX_CELLS ||
           gb_parser_fail_at(parser, reader->line, reader->column,
                             "%zu x %zu is more than 2^31 cells", rows, cols);
}

/* Counts the words that are left of the line, and the characters of the first. */
static size_t words_ahead(gb_text_reader *reader, size_t *first_size) {
    gb_scanner *scanner = &reader->parser.scanner;
    gb_text_place before = gb_text_tell(reader);
    size_t words = 0;
    *first_size = 0;
    for (int next; (next = gb_text_skip(reader, false)) != '\n' && next != GB_SCAN_END; words++)
        for (; next != '\n' && !gb_parser_separates(&reader->parser, next);
             next = gb_scan_peek(scanner)) {
            gb_scan_take(scanner, next);
            *first_size += !words;
        }
    gb_text_seek(reader, before);
    return words;
}

/* After a row. If the grid ends there, this takes the blank line too. */
static bool at_open_end(gb_text_reader *reader) {
    gb_text_leave_line(reader);
    gb_text_place before = gb_text_tell(reader);
    int next = gb_text_skip(reader, false);
    if (next == '\n')
        gb_scan_take(&reader->parser.scanner, next);
    else
        gb_text_seek(reader, before);
    return next == '\n' || next == GB_SCAN_END;
}

static bool has_all_rows(gb_text_reader *reader, const gb_grid_request *request, size_t rows) {
    return request->rows == GRIDBATCH_ANY ? rows && at_open_end(reader)
                                          : rows == (size_t)request->rows;
}

/* Goes to the first cell, and settles the number of columns. */
static bool begin_grid(gb_text_reader *reader, const gb_grid_request *request, size_t *cols) {
    if (gb_text_skip(reader, true) == GB_SCAN_END)
        return gb_text_fail_due(reader, "a grid");
    gb_text_mark(reader);
    *cols = (size_t)request->cols;
    if (request->cols == GRIDBATCH_ANY) {
        size_t first_size, words = words_ahead(reader, &first_size);
        *cols = request->of_integers || first_size == 1 ? words : first_size;
    }
    return check_size(reader, (size_t)GB_MAX(request->rows, 1), *cols);
}

/* ---- Integers ---- */

static bool fail_count(gb_text_reader *reader, gb_text_place line, size_t cols, bool swapped) {
    size_t unused, count;
    gb_text_seek(reader, line);
    count = words_ahead(reader, &unused);
    return gb_parser_fail(&reader->parser, "%zu integer%s where %zu %s due%s", count,
                          count == 1 ? "" : "s", cols, cols == 1 ? "is" : "are",
                          swapped ? "; rows and columns swapped?" : "");
}

/* Whether the grid that starts at `first` just fills lines that are not its rows, as in data made
 * for scanf. Where the lines look like its rows or its columns, a short one is a slip. */
static bool is_wrapped(gb_text_reader *reader, gb_text_place first, size_t rows, size_t cols) {
    gb_text_place before = gb_text_tell(reader);
    size_t count = 0, lines = 0, like_rows = 0, like_columns = 0, unused;
    gb_text_seek(reader, first);
    for (; count < rows * cols && gb_text_skip(reader, true) != GB_SCAN_END; lines++) {
        size_t words = words_ahead(reader, &unused);
        count += words;
        like_rows += words == cols;
        like_columns += words == rows;
        gb_text_skip_line(reader);
    }
    gb_text_seek(reader, before);
    bool as_rows = lines == rows || 2 * like_rows >= rows;
    bool as_columns = rows > 1 && like_columns == lines;
    return count == rows * cols && !as_rows && !as_columns;
}

static bool read_integer_rows(gb_text_reader *reader, const gb_grid_request *request,
                              gb_buffer *memory, gridbatch_grid *grid) {
    gb_scanner *scanner = &reader->parser.scanner;
    gb_text_place line = {0}; /* the first cell of the latest line */
    size_t cols = 0, row = 0, row_at_line = 0, count;
    gb_text_skip_title(reader);
    if (!begin_grid(reader, request, &cols))
        return false;
    const gb_text_place first = gb_text_tell(reader);
    bool has_size = request->rows != GRIDBATCH_ANY && request->cols != GRIDBATCH_ANY, wraps = false;
    for (; !has_all_rows(reader, request, row); row++) {
        if (gb_text_skip(reader, true) == GB_SCAN_END)
            return gb_parser_fail_early_end(&reader->parser, row, (size_t)request->rows);
        if (scanner->line != line.line) {
            line = gb_text_tell(reader);
            row_at_line = row;
        }
        if (!check_size(reader, row + 1, cols) ||
            !gb_integer_grid_reserve(memory, row + 1, cols, 0, grid, scanner->error))
            return false;
        int64_t *values = grid->integers + row * (cols + 1);
        for (size_t col = 0;; gb_text_skip(reader, true)) {
            if (!gb_text_integers(reader, request->range, cols - col, values + col, &count))
                return false;
            if ((col += count) == cols)
                break;
            wraps = wraps || (has_size && is_wrapped(reader, first, (size_t)request->rows, cols));
            if (!wraps)
                return fail_count(reader, line, cols,
                                  !row_at_line && row * cols + col == (size_t)request->rows);
        }
    }
    gb_integer_grid_frame(*grid, GRIDBATCH_OUTSIDE);
    gb_text_leave_line(reader);
    /* Where rows have lines of their own, more on the last one is not what follows the grid. */
    return !row_at_line || row_at_line + 1 < row || scanner->line != line.line ||
           fail_count(reader, line, cols, false);
}

/* ---- Characters ---- */

static bool read_word_rows(gb_text_reader *reader, const gb_grid_request *request, gb_grid *grid) {
    gb_case_parser *parser = &reader->parser;
    size_t cols = 0, row = 0;
    if (!begin_grid(reader, request, &cols))
        return false;
    parser->open_ended = request->rows == GRIDBATCH_ANY;
    parser->allowance = INT64_MAX;
    for (size_t taken; !has_all_rows(reader, request, row); row += taken) {
        grid->cells.rows = (uint32_t)(parser->open_ended ? 2 * row + 16 : (size_t)request->rows);
        grid->cells.cols = (uint32_t)cols;
        parser->cell_at = parser->scanner.bytes;
        if (!(taken = gb_parse_some_rows(parser, reader->kernels, (uint32_t)row)) ||
            !check_size(reader, row + taken, cols))
            return false;
    }
    grid->bytes.rows = (uint32_t)row;
    return true;
}

static size_t line_size(const char *line, const char *end) {
    return (size_t)((const char *)memchr(line, '\n', (size_t)(end - line)) - line);
}

/* In characters, of which only the no-break space may take two bytes. */
static size_t line_width(const char *line, size_t size) {
    size_t width = size;
    for (const char *at = line; (at = memchr(at, 0xc2, (size_t)(line + size - at))); at++)
        width--;
    return width;
}

/* Finds the size of a grid of lines. Its rows are fewer than asked for if the text ends. */
static bool measure_lines(gb_text_reader *reader, const gb_grid_request *request, size_t *rows,
                          size_t *cols) {
    const char *line = reader->window.next, *end = reader->window.end;
    *cols = (size_t)GB_MAX(request->cols, 0);
    for (*rows = 0; line < end && (request->rows == GRIDBATCH_ANY ? *line != '\n'
                                                                  : *rows < (size_t)request->rows);
         ++*rows) {
        size_t size = line_size(line, end);
        if (request->cols == GRIDBATCH_ANY && size > *cols)
            *cols = GB_MAX(*cols, line_width(line, size));
        line += size + 1;
    }
    return check_size(reader, *rows, *cols) &&
           (*rows * *cols <= (size_t)(line - reader->window.next) + MOST_PADDING ||
            gb_parser_fail(&reader->parser, "the rows are far too short for %zu columns", *cols));
}

static bool read_line_row(gb_text_reader *reader, const gb_grid *grid, char *row) {
    gb_scanner *scanner = &reader->parser.scanner;
    const gb_text_rows whole = {1, line_size(reader->window.next, reader->window.end), "\n"};
    size_t cols = grid->bytes.cols, count = whole.cols;
    if (count <= cols &&
        reader->kernels->copy_rows(reader->window.next, whole, grid->format->own->table, row)) {
        gb_scan_take_rows(scanner, whole, 1);
    } else {
        count = 0;
        for (int next, cell; (next = gb_scan_peek(scanner)) != '\n'; gb_scan_take(scanner, next)) {
            if ((cell = gb_cell_value(grid->format, next)) < 0)
                return gb_parser_fail_foreign(&reader->parser);
            if (count == cols && cell != ' ')
                return gb_parser_fail(&reader->parser, "a cell past the row's %zu", cols);
            if (count < cols)
                row[count++] = (char)cell;
        }
        gb_scan_take(scanner, '\n');
    }
    memset(row + count, ' ', cols - count);
    row[cols] = '\n';
    return true;
}

static bool read_line_rows(gb_text_reader *reader, const gb_grid_request *request, gb_grid *grid) {
    gb_scanner *scanner = &reader->parser.scanner;
    bool open_ended = request->rows == GRIDBATCH_ANY;
    gb_text_leave_line(reader);
    while (open_ended && gb_scan_peek(scanner) == '\n')
        gb_scan_take(scanner, '\n');
    if (gb_scan_peek(scanner) == GB_SCAN_END)
        return gb_text_fail_due(reader, "a grid");
    gb_text_mark(reader);
    size_t rows, cols;
    if (!measure_lines(reader, request, &rows, &cols))
        return false;
    grid->bytes.rows = (uint32_t)rows;
    grid->bytes.cols = (uint32_t)cols;
    if (!gb_byte_grid_reserve_rows(&grid->bytes, grid->bytes.rows, scanner->error))
        return false;
    for (size_t row = 0; row < rows; row++)
        if (!read_line_row(reader, grid, gb_byte_row(&grid->bytes, row)))
            return false;
    return has_all_rows(reader, request, rows) ||
           gb_parser_fail_early_end(&reader->parser, rows, (size_t)request->rows);
}

static bool read_characters(gb_text_reader *reader, const gb_grid_request *request,
                            gb_byte_grid *bytes) {
    gb_case_parser *parser = &reader->parser;
    gb_own_format own = {0};
    const gb_format format = {.name = reader->name, .own = &own};
    gb_grid grid = {.format = &format, .bytes = *bytes};
    memcpy(own.table, request->cells, sizeof own.table);
    snprintf(own.cells, sizeof own.cells, "%s", request->cell_names ? request->cell_names : "");
    parser->grid = &grid;
    parser->only_blanks = gb_is_own_cell(&own, ',') || gb_is_own_cell(&own, ';');
    bool read =
        (gb_is_own_cell(&own, ' ') ? read_line_rows : read_word_rows)(reader, request, &grid);
    parser->grid = NULL;
    parser->only_blanks = false;
    *bytes = grid.bytes;
    return read;
}

/* False, with nothing read, unless the rest of the text is the grid, large and clean. `memory` is
 * only worked in. */
static bool take_in_place(gb_text_reader *reader, const gb_grid_request *request, gb_buffer *memory,
                          gridbatch_grid *grid) {
    gb_text_place place = gb_text_tell(reader);
    const char *text = place.next + (place.column > 1), *end = reader->window.end;
    if (!reader->may_spoil || end - text < GB_TEXT_MARGIN ||
        (place.column > 1 && *place.next != '\n'))
        return false;
    size_t cols = line_size(text, end), rows = (size_t)(end - text) / (cols + 1);
    if (!cols || cols + 2 > GB_TEXT_MARGIN || rows > GB_MAX_SIDE || rows * cols > GB_MAX_CELLS ||
        text + rows * (cols + 1) != end ||
        (request->rows != GRIDBATCH_ANY && (size_t)request->rows != rows) ||
        (request->cols != GRIDBATCH_ANY && (size_t)request->cols != cols) ||
        !gb_buffer_reserve(memory, CHECKED_AT_ONCE + cols + 1 + GB_KERNEL_SLACK))
        return false;
    gb_text_rows part = {.cols = cols, .line_end = "\n"};
    for (size_t row = 0; row < rows; row += part.rows) {
        part.rows = GB_MIN(rows - row, CHECKED_AT_ONCE / (cols + 1) + 1);
        if (reader->kernels->copy_rows(text + row * (cols + 1), part, request->cells,
                                       memory->data) < part.rows)
            return false;
    }
    gb_text_seek(reader, (gb_text_place){text, place.line + (place.column > 1), 1});
    gb_text_mark(reader);
    gb_text_seek(reader, (gb_text_place){end, reader->line + rows, 1});
    reader->spoiled = true;
    gb_byte_grid bytes = {(uint32_t)rows, (uint32_t)cols, {.data = (char *)text - cols - 2}};
    gb_byte_grid_frame(&bytes);
    *grid = gb_byte_grid_view(&bytes);
    return true;
}

bool gb_text_grid_into(gb_text_reader *reader, const gb_grid_request *request, gb_buffer *memory,
                       gridbatch_grid *grid) {
    gb_error *error = reader->parser.scanner.error;
    bool empty = !request->rows || !request->cols;
    if (request->of_integers && !empty)
        return read_integer_rows(reader, request, memory, grid);
    if (request->of_integers) {
        if (!gb_integer_grid_reserve(memory, 0, 0, 0, grid, error))
            return false;
        gb_integer_grid_frame(*grid, GRIDBATCH_OUTSIDE);
        return true;
    }
    if (!empty && take_in_place(reader, request, memory, grid))
        return true;
    gb_byte_grid bytes = {.memory = *memory};
    bool read = empty ? gb_byte_grid_reserve_rows(&bytes, 0, error)
                      : read_characters(reader, request, &bytes);
    *memory = bytes.memory;
    if (read) {
        gb_byte_grid_frame(&bytes);
        *grid = gb_byte_grid_view(&bytes);
    }
    return read;
}
