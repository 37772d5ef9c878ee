/* Comparing two texts. Memory grows with the longest token at most, never with a line. */
#pragma once

#include "io/source.h"

typedef enum gb_compare_mode {
    /* Ignores line-end style, blanks at a line's end, blank lines at the end and a final Ctrl-Z. */
    GB_COMPARE_LINES,
    GB_COMPARE_TOKENS, /* what white space separates */
    GB_COMPARE_EXACT,
    /* Tokens, as the default output validator of the Kattis package format reads them: as bytes, so
     * that a no-break space, a Ctrl-Z or a byte-order mark is part of one. */
    GB_COMPARE_KATTIS
} gb_compare_mode;

typedef struct gb_token_rules {
    bool same_lines;  /* a token must be on the line that it is expected on */
    double tolerance; /* absolute or relative, for numbers; negative for none */
} gb_token_rules;

typedef struct gb_kattis_rules {
    bool case_sensitive, space_change_sensitive;
    bool has_tolerance;
    double absolute, relative;
} gb_kattis_rules;

typedef struct gb_comparison {
    gb_compare_mode mode;
    gb_token_rules tokens;
    gb_kattis_rules kattis;
    bool asked_for; /* by name, so that no problem's checker may take its place */
} gb_comparison;

enum {
    GB_EXCERPT_SIZE = 48
};

typedef struct gb_text_difference {
    bool found;
    bool actual_unreadable; /* after a failure: it was not the expected file's */
    uint64_t line, column;  /* of the first difference in the actual text, from 1 */
    /* a little of each text from there; empty past a line's end */
    char expected[GB_EXCERPT_SIZE], actual[GB_EXCERPT_SIZE];
} gb_text_difference;

/* Opens the files in the two sources. Errors name the file. */
bool gb_compare_texts(gb_source sources[2], const gb_file *expected, const gb_file *actual,
                      const gb_comparison *comparison, gb_text_difference *difference,
                      gb_error *error);
/* "expected 'x', found 'y'", with its place. */
void gb_describe_difference(const gb_text_difference *difference, gb_error *reason);

/* How far two texts are apart, token by token. */
typedef struct gb_token_survey {
    uint64_t tokens, different;
    double error; /* the least tolerance that would make them equal; infinite if none would */
    gb_text_difference first;
    bool first_is_whole; /* its tokens fit its excerpts */
} gb_token_survey;

/* For texts that differ: describes that with whole tokens, and with how much differs and
 * what would pass. */
void gb_explain_difference(gb_source sources[2], const gb_file *expected, const gb_file *actual,
                           const gb_comparison *comparison, const gb_text_difference *difference,
                           gb_error *reason);
bool gb_survey_tokens(gb_source *expected, gb_source *actual, double tolerance,
                      gb_token_survey *survey, gb_error *error);

/* The modes, on open sources. On failure, *failed is the one that was unreadable. */
bool gb_compare_lines(gb_source *expected, gb_source *actual, gb_text_difference *difference,
                      const gb_source **failed, gb_error *error);
bool gb_compare_tokens(gb_source *expected, gb_source *actual, const gb_comparison *rules,
                       gb_text_difference *difference, const gb_source **failed, gb_error *error);
bool gb_compare_exactly(gb_source *expected, gb_source *actual, gb_text_difference *difference,
                        const gb_source **failed, gb_error *error);
/* For them: copies what fits of the text, but no part of a character. */
void gb_take_excerpt(char *excerpt, size_t capacity, const char *text, size_t size);

/* For them: the size of the blank that starts the text, or 0. It is a space, a tab, or the no-break
 * space that comes with text copied from a web page. */
static inline size_t gb_blank_size(const char *text, size_t size) {
    return size >= 2 && text[0] == '\xc2' && text[1] == '\xa0' ? 2 : *text == ' ' || *text == '\t';
}
