/* The two texts are walked in step. Stretches of equal bytes are passed at memcmp's speed; where
 * one ends, a careful step takes one character or one line end from each side. */
#include "compare/texts.h"

#include "base/numbers.h"
#include "base/text.h"

#include <string.h>

enum {
    CTRL_Z = 0x1a,
    LOOKAHEAD = 64, /* more than an excerpt, so that the careful step never meets a window's end */
    BLOCK = 256
};

typedef struct comparison {
    gb_source *expected, *actual;
    gb_text_difference *at;
    const gb_source **failed;
    gb_error *error;
} comparison;

static bool look_ahead(const comparison *both, gb_source *source) {
    if (gb_source_available(source) >= LOOKAHEAD || source->ended ||
        gb_source_fill(source, LOOKAHEAD, both->error))
        return true;
    *both->failed = source;
    return false;
}

/* The bytes of the window that are text. */
static size_t text_size(const gb_source *source) {
    size_t size = gb_source_available(source);
    return size - (size && source->ended && source->end[-1] == CTRL_Z);
}

static bool ends_line(char byte) {
    return byte == '\n' || byte == '\r';
}

/* A text that has ended goes on with empty lines for ever. */
static bool at_line_end(const gb_source *source) {
    return !text_size(source) || ends_line(*source->next);
}

static size_t common_length(const char *left, const char *right, size_t size) {
    size_t length = 0;
    while (length + BLOCK <= size && memcmp(left + length, right + length, BLOCK) == 0)
        length += BLOCK;
    while (length + 8 <= size && memcmp(left + length, right + length, 8) == 0)
        length += 8;
    while (length < size && left[length] == right[length])
        length++;
    return length;
}

static uint64_t count_line_feeds(const char *text, size_t size) {
    enum {
        RUN = 224 /* a whole number of vectors, whose count fits a byte */
    };
    uint64_t count = 0;
    for (; size >= RUN; text += RUN, size -= RUN) {
        uint8_t in_run = 0;
        for (size_t i = 0; i < RUN; i++)
            in_run += text[i] == '\n';
        count += in_run;
    }
    while (size)
        count += text[--size] == '\n';
    return count;
}

/* Moves the place over `size` bytes. The byte after them is readable. */
static void advance_place(gb_text_difference *at, const char *text, size_t size) {
    const char *end = text + size, *last_end = memrchr(text, '\n', size);
    at->line += count_line_feeds(text, size);
    for (const char *cr = text; (cr = memchr(cr, '\r', (size_t)(end - cr))); cr++) {
        at->line += cr[1] != '\n';
        if (!last_end || cr > last_end)
            last_end = cr;
    }
    at->column = last_end ? (uint64_t)(end - last_end) : at->column + size;
}

/* Stops short of a window's last byte, which may be a final Ctrl-Z, and never inside a CRLF or a
 * character. */
static void pass_equal_stretch(const comparison *both) {
    size_t size = GB_MIN(gb_source_available(both->expected), gb_source_available(both->actual));
    if (size < 2)
        return;
    const char *text = both->expected->next;
    size_t length = common_length(text, both->actual->next, size - 1);
    for (int back = 0; back < 3 && length && (text[length] & 0xc0) == 0x80; back++)
        length--;
    if (length && text[length - 1] == '\r')
        length--;
    advance_place(both->at, text, length);
    both->expected->next += length;
    both->actual->next += length;
}

static bool pass_equal_character(const comparison *both) {
    if (at_line_end(both->expected))
        return false;
    uint32_t code;
    size_t length = gb_utf8_decode(both->expected->next, text_size(both->expected), &code);
    length = GB_MAX(length, 1);
    if (length > text_size(both->actual) ||
        memcmp(both->expected->next, both->actual->next, length) != 0)
        return false;
    both->expected->next += length;
    both->actual->next += length;
    both->at->column += length;
    return true;
}

static void take_rest_of_line(const gb_source *source, char *excerpt) {
    gb_take_excerpt(excerpt, GB_EXCERPT_SIZE, source->next, text_size(source));
    excerpt[strcspn(excerpt, "\r\n")] = '\0';
}

/* Adds their size to *passed. */
static bool pass_blanks(const comparison *both, gb_source *source, uint64_t *passed) {
    for (size_t blank;
         !at_line_end(source) && (blank = gb_blank_size(source->next, text_size(source)));) {
        source->next += blank;
        *passed += blank;
        if (!look_ahead(both, source))
            return false;
    }
    return true;
}

static void pass_line_end(gb_source *source) {
    size_t size = text_size(source);
    if (size)
        source->next += 1 + (size > 1 && source->next[0] == '\r' && source->next[1] == '\n');
}

/* Where the bytes part, only blanks may follow in both lines. If one line alone goes on, the
 * difference is its text after the blanks. */
static bool compare_rests(const comparison *both) {
    gb_text_difference *at = both->at;
    uint64_t expected_blanks = 0, actual_blanks = 0;
    take_rest_of_line(both->expected, at->expected);
    take_rest_of_line(both->actual, at->actual);
    if (!pass_blanks(both, both->expected, &expected_blanks) ||
        !pass_blanks(both, both->actual, &actual_blanks))
        return false;
    bool expected_ends = at_line_end(both->expected), actual_ends = at_line_end(both->actual);
    at->found = !expected_ends || !actual_ends;
    if (expected_ends || actual_ends) {
        take_rest_of_line(both->expected, at->expected);
        take_rest_of_line(both->actual, at->actual);
        at->column += actual_ends ? expected_blanks : actual_blanks;
    }
    return true;
}

bool gb_compare_lines(gb_source *expected, gb_source *actual, gb_text_difference *difference,
                      const gb_source **failed, gb_error *error) {
    *difference = (gb_text_difference){.line = 1, .column = 1};
    const comparison both = {expected, actual, difference, failed, error};
    for (;;) {
        pass_equal_stretch(&both);
        if (!look_ahead(&both, expected) || !look_ahead(&both, actual))
            return false;
        if (!text_size(expected) && !text_size(actual))
            return true;
        if (pass_equal_character(&both))
            continue;
        if (!compare_rests(&both))
            return false;
        if (difference->found)
            return true;
        pass_line_end(expected);
        pass_line_end(actual);
        difference->line++;
        difference->column = 1;
    }
}
