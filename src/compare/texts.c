#include "compare/texts.h"

#include "base/numbers.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* The two texts are walked in step. Stretches of equal bytes are passed at memcmp's speed; where
 * one ends, a careful step takes one character or one line end from each side. */

enum {
    CTRL_Z = 0x1a,
    LOOKAHEAD = 64, /* more than an excerpt, so that the careful step never meets a window's end */
    BLOCK = 256
};

typedef struct line_pair {
    gb_source *expected, *actual;
    gb_text_difference *at;
    const gb_source **failed;
    gb_error *error;
} line_pair;

static bool look_ahead(const line_pair *both, gb_source *source) {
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
static void pass_equal_stretch(const line_pair *both) {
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

static bool pass_equal_character(const line_pair *both) {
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
static bool pass_blanks(const line_pair *both, gb_source *source, uint64_t *passed) {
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
static bool compare_rests(const line_pair *both) {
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
    const line_pair both = {expected, actual, difference, failed, error};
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

void gb_take_excerpt(char *excerpt, size_t capacity, const char *text, size_t size) {
    size_t length = GB_MIN(size, capacity - 1);
    while (length && length < size && (text[length] & 0xc0) == 0x80)
        length--;
    for (size_t i = 0; i < length; i++)
        excerpt[i] = (char)(text[i] ? text[i] : '?');
    excerpt[length] = '\0';
}

static bool compare_once(gb_source sources[2], const gb_file *const files[2], gb_compare_mode mode,
                         const gb_comparison *rules, gb_text_difference *difference,
                         gb_error *error) {
    gb_source *expected = &sources[0], *actual = &sources[1];
    const gb_source *failed = expected;
    bool exact = mode == GB_COMPARE_EXACT || mode == GB_COMPARE_KATTIS;
    bool read =
        gb_source_open_file(expected, files[0], exact ? GB_SOURCE_BYTES : GB_SOURCE_TEXT, error) &&
        (failed = actual) &&
        gb_source_open_file(actual, files[1], exact ? GB_SOURCE_BYTES : GB_SOURCE_TEXT, error) &&
        (mode == GB_COMPARE_EXACT ? gb_compare_exactly(expected, actual, difference, &failed, error)
         : mode == GB_COMPARE_LINES
             ? gb_compare_lines(expected, actual, difference, &failed, error)
             : gb_compare_tokens(expected, actual, rules, difference, &failed, error));
    difference->actual_unreadable = !read && failed == actual;
    return read || gb_fail_in(error, files[failed == actual]->label);
}

bool gb_compare_texts(gb_source sources[2], const gb_file *expected, const gb_file *actual,
                      const gb_comparison *comparison, gb_text_difference *difference,
                      gb_error *error) {
    const gb_file *const files[] = {expected, actual};
    /* Texts with equal lines have equal tokens, and lines are compared much faster. */
    if (comparison->mode == GB_COMPARE_TOKENS &&
        compare_once(sources, files, GB_COMPARE_LINES, NULL, difference, error) &&
        !difference->found)
        return true;
    return compare_once(sources, files, comparison->mode, comparison, difference, error);
}

/* A message's own line ends start new lines, so those of an excerpt are spelled out. */
static void spell_line_ends(const char *excerpt, char *spelled) {
    for (; *excerpt; excerpt++)
        if (*excerpt == '\n')
            spelled = stpcpy(spelled, "\\n");
        else
            *spelled++ = *excerpt;
    *spelled = '\0';
}

void gb_describe_difference(const gb_text_difference *difference, gb_error *reason) {
    char wanted[2 * sizeof difference->expected], got[2 * sizeof difference->actual];
    spell_line_ends(difference->expected, wanted);
    spell_line_ends(difference->actual, got);
    gb_error_set(reason, GB_ERROR_CONTENT, difference->line, difference->column,
                 "expected %s%s%s, found %s%s%s", *wanted ? "'" : "nothing more", wanted,
                 *wanted ? "'" : "", *got ? "'" : "nothing", got, *got ? "'" : "");
}

void gb_explain_difference(gb_source sources[2], const gb_file *expected, const gb_file *actual,
                           const gb_comparison *comparison, const gb_text_difference *difference,
                           gb_error *reason) {
    const double most_hinted = 1e-3;
    gb_token_survey survey;
    double tolerance = comparison->mode == GB_COMPARE_TOKENS ? comparison->tokens.tolerance : -1;
    bool surveyed = comparison->mode != GB_COMPARE_KATTIS &&
                    gb_source_open_file(&sources[0], expected, GB_SOURCE_TEXT, reason) &&
                    gb_source_open_file(&sources[1], actual, GB_SOURCE_TEXT, reason) &&
                    gb_survey_tokens(&sources[0], &sources[1], tolerance, &survey, reason);
    gb_text_difference *token = &survey.first;
    bool within_token = surveyed && survey.first_is_whole && token->line == difference->line &&
                        token->column < difference->column;
    token->column = difference->column;
    gb_describe_difference(within_token ? token : difference, reason);
    if (!surveyed)
        return;
    char hint[48] = "";
    if (survey.different && survey.error > 0 && survey.error <= most_hinted)
        snprintf(hint, sizeof hint, "; -e %g would pass", pow(10, ceil(log10(survey.error))));
    if (!survey.different)
        gb_error_set(reason, reason->kind, reason->line, reason->column,
                     "%s; --compare tokens would pass", reason->message);
    else if (survey.tokens > 1 || *hint)
        gb_error_set(reason, reason->kind, reason->line, reason->column,
                     "%s; %" PRIu64 " of %" PRIu64 " tokens differ%s%s", reason->message,
                     survey.different, survey.tokens, survey.different == 1 ? "s" : "", hint);
}
