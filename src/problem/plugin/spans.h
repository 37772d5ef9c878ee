/* Cutting a text in memory into lines and words. */
#pragma once

#include "base/numbers.h"

#include "grid/byte_grid.h"
#include "problem/problem.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct gb_span {
    const char *start, *end;
} gb_span;

/* Cuts off the first lines, or as many as there are. */
static inline gb_span gb_take_lines(gb_span *text, uint64_t count) {
    gb_span lines = {text->start, text->start};
    for (; count && text->start < text->end; count--) {
        const char *end = memchr(text->start, '\n', (size_t)(text->end - text->start));
        lines.end = text->start = end ? end + 1 : text->end;
    }
    return lines;
}

static inline bool gb_parts_words(char character) {
    return character == ' ' || character == '\t' || character == '\n';
}

/* Cuts off the first word. It is empty if there is none. */
static inline gb_span gb_take_word(gb_span *line) {
    while (line->start < line->end && gb_parts_words(*line->start))
        line->start++;
    gb_span word = {line->start, line->start};
    while (line->start < line->end && !gb_parts_words(*line->start))
        word.end = ++line->start;
    return word;
}

static inline size_t gb_span_size(gb_span text) {
    return (size_t)(text.end - text.start);
}

/* As gb_integer_as_cell, for a word that need not be an integer. */
static inline char gb_word_as_cell(gb_span word) {
    char last = word.end[-1];
    return (char)(!gb_is_digit(last) ? '?' : *word.start == '-' ? '-' : last);
}

/* Holding a text against an answer that is a grid of characters, in one pass. */

/* Leaves the input's side of a diff blank. False if no verdict was reached. */
bool gb_judge_byte_cells(const gb_byte_grid *own, gb_source *source, gb_role role,
                         gb_verdict *verdict, gb_error *error);
