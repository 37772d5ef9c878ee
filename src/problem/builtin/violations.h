/* The broken rules of one file, each with its place. */
#pragma once

#include "base/buffer.h"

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
