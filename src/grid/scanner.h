/* The slow, tolerant way through a text: one character at a time, knowing its place. */
#pragma once

#include "io/source.h"
#include "kernels/kernels.h"

/* What gb_scan_peek returns beside an ASCII character. */
enum {
    GB_SCAN_END = -1, /* also a final Ctrl-Z, and everything after a failure */
    GB_SCAN_OTHER = 0x80
};

typedef struct gb_scanner {
    gb_source *source;
    gb_error *error;
    bool failed;           /* the source failed, and `error` says why */
    uint64_t line, column; /* of the next character */
    uint64_t bytes;        /* taken one character at a time */
    const char *line_end;  /* the latest, which clean rows are expected to repeat */
    unsigned size;         /* of the character that was peeked at */
} gb_scanner;

static inline gb_scanner gb_scan_begin(gb_source *source, gb_error *error) {
    return (gb_scanner){.source = source, .error = error, .line = 1, .column = 1, .line_end = "\n"};
}

/* Fills the window to `wanted` bytes where it can, and returns how many it holds. */
size_t gb_scan_fill(gb_scanner *scanner, size_t wanted);

int gb_scan_peek_special(gb_scanner *scanner);

/* The next character. Every kind of line end comes as '\n', and every kind of blank as ' '. */
static inline int gb_scan_peek(gb_scanner *scanner) {
    const gb_source *source = scanner->source;
    if (source->next == source->end || (unsigned char)(*source->next - ' ') >= 0x80 - ' ')
        return gb_scan_peek_special(scanner);
    scanner->size = 1;
    return *source->next;
}

/* Moves past `peeked`, the character that gb_scan_peek has just returned. */
static inline void gb_scan_take(gb_scanner *scanner, int peeked) {
    if (peeked == '\n') {
        scanner->line_end = scanner->size == 2               ? "\r\n"
                            : *scanner->source->next == '\r' ? "\r"
                                                             : "\n";
        scanner->line++;
        scanner->column = 0;
    }
    scanner->source->next += scanner->size;
    scanner->bytes += scanner->size;
    scanner->column++;
}

/* The whole rows that the window can be made to hold, up to `rows`, if they are clean. */
gb_text_rows gb_scan_offer_rows(gb_scanner *scanner, size_t rows, size_t cols);
/* Moves past the first `rows` of them. */
void gb_scan_take_rows(gb_scanner *scanner, gb_text_rows shape, size_t rows);

/* Names the next character for a message: "'x'", "the digit 0", "the byte 0xff". */
void gb_scan_describe(gb_scanner *scanner, char *text, size_t size);

/* Whether the text goes on with `word`, and then with a blank or an end. It takes nothing. */
bool gb_starts_with_word(gb_source *source, const char *word, bool *starts, gb_error *error);

/* A content error if the window starts like a Git LFS pointer or another compression format. */
bool gb_refuse_foreign_file(gb_source *source, gb_error *error);
