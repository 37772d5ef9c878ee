/* What the readers of headers, of rows and of a plug-in's text share. */
#pragma once

#include "grid/case_reader.h"

typedef struct gb_case_parser {
    gb_scanner scanner;
    gb_formats formats;
    gb_grid *grid;
    uint64_t cell_at;   /* scanner.bytes at the latest cell */
    uint64_t allowance; /* of scanner.bytes; grows with the cells read, not with those claimed */
    uint64_t busy_line; /* the latest line that a row was read from without its end */
    bool only_blanks;   /* separate, for ',' or ';' is a cell */
    bool open_ended;    /* the grid's rows are only as many as may be taken at once */
} gb_case_parser;

/* A content error at a place, unless the source has already failed. */
#define gb_parser_fail_at(parser, line, column, ...)                                               \
    (!(parser)->scanner.failed && gb_fail_at((parser)->scanner.error, line, column, __VA_ARGS__))
#define gb_parser_fail(parser, ...)                                                                \
    gb_parser_fail_at(parser, (parser)->scanner.line, (parser)->scanner.column, __VA_ARGS__)

static inline bool gb_is_separator(int character) {
    return character == ' ' || character == ',' || character == ';';
}

static inline bool gb_parser_separates(const gb_case_parser *parser, int character) {
    return parser->only_blanks ? character == ' ' : gb_is_separator(character);
}

static inline bool gb_is_own_cell(const gb_own_format *format, int character) {
    return character >= 0 && character < 0x80 &&
           format->table[character % 16] >> character / 16 & 1;
}

/* For a cell in either letter case, 0 or 1, or with an own format the character. Else -1. */
static inline int gb_cell_value(const gb_format *format, int character) {
    int upper = character >= 'a' && character <= 'z' ? character - 'a' + 'A' : character;
    if (format->own)
        return gb_is_own_cell(format->own, character) ? character
               : gb_is_own_cell(format->own, upper)   ? upper
                                                      : -1;
    if (character == format->cells[0] || upper == format->cells[0])
        return 0;
    return character == format->cells[1] || upper == format->cells[1] ? 1 : -1;
}

/* Skips separators, and line ends if `lines`. Fails where a file holds too little but these. */
bool gb_parser_skip(gb_case_parser *parser, bool lines);

/* Reads the title and the header, and stops at the first cell. */
bool gb_parse_header(gb_case_parser *parser, unsigned *title_lines);

/* Moves into the line, and tells whether it is a row. Mostly cells will do: a case with a slip in
 * its first row should fail, not be left out. */
bool gb_parser_at_row(gb_case_parser *parser);
/* Takes one row or more, from `row` on, and returns how many: 0 on failure. */
size_t gb_parse_some_rows(gb_case_parser *parser, const gb_kernels *kernels, uint32_t row);
/* These are false, and blame the next character or the file's end. */
bool gb_parser_fail_foreign(gb_case_parser *parser);
bool gb_parser_fail_early_end(gb_case_parser *parser, size_t row, size_t rows);
