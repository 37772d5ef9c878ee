/* The broken rules of one file, each with its place. */
#pragma once

#include "base/buffer.h"
#include "problem/builtin/builtin.h"

enum {
    GB_MAX_RULES = 32
};

/* All zero is an empty list. It keeps its memory from file to file. */
typedef struct gb_violations {
    size_t most_per_rule; /* further places are only counted */
    gb_buffer places;
    struct gb_broken_rule {
        const char *key;
        uint64_t count, last_line;
    } rules[GB_MAX_RULES];
    size_t rule_count; /* 0 for a valid file */
} gb_violations;

void gb_violations_clear(gb_violations *list);
/* The address of `rule` tells rules apart. A line or column of 0 is unknown. */
void gb_violations_add(gb_violations *list, const char *rule, uint64_t line, uint64_t column,
                       const char *format, ...) GB_PRINTF(5, 6);
/* Appends a "FILE:LINE:COLUMN: cause" for each, in the file's order, with '\n' between them. */
bool gb_violations_describe(gb_violations *list, const char *file, gb_buffer *text,
                            gb_error *error);
void gb_violations_free(gb_violations *list);

/* The one spelling of a case that a statement allows: its numbers on one line with single spaces,
 * then each row as one word, every line ending in LF, and nothing else. */

typedef struct gb_case_text {
    const char *bytes; /* followed by a NUL */
    size_t size;
    bool cut_short; /* the file goes on */
} gb_case_text;

/* Holds the text to that spelling and to the statement. `grid` is what the tolerant reader made of
 * it: at least the header, and if `has_cells` everything. False only if memory ran out. */
bool gb_check_exact_format(gb_case_text text, const gb_statement *statement, gb_grid *grid,
                           bool has_cells, gb_violations *violations, gb_error *error);
