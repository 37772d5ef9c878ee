#include "compare/texts.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CTRL_Z = 0x1a,
    LONGEST_NUMBER = 1023
};

typedef struct token_reader {
    gb_source *source;
    uint64_t line, column;
    size_t length; /* of the token at source->next; 0 at the end */
} token_reader;

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool pass_space(token_reader *reader, gb_error *error) {
    gb_source *source = reader->source;
    for (;; source->next++) {
        if (gb_source_available(source) < 2 && !gb_source_fill(source, 2, error))
            return false;
        size_t size = gb_source_available(source);
        if (!size || !is_space(*source->next))
            return true;
        bool ends_line = source->next[0] == '\n' ||
                         (source->next[0] == '\r' && (size == 1 || source->next[1] != '\n'));
        reader->line += ends_line;
        reader->column = ends_line ? 1 : reader->column + 1;
    }
}

static bool next_token(token_reader *reader, gb_error *error) {
    gb_source *source = reader->source;
    source->next += reader->length;
    reader->column += reader->length;
    if (!pass_space(reader, error))
        return false;
    size_t length = 0;
    for (;;) {
        while (length < gb_source_available(source) && !is_space(source->next[length]))
            length++;
        if (length < gb_source_available(source) || source->ended)
            break;
        if (!gb_source_fill(source, 2 * length + 1, error))
            return false;
    }
    bool is_last = length && length == gb_source_available(source);
    reader->length = length - (is_last && source->next[length - 1] == CTRL_Z);
    return true;
}

/* Decimal notation only: strtold alone would also take "nan" and "0x10". */
static bool read_number(const token_reader *token, long double *value) {
    char text[LONGEST_NUMBER + 1], *end;
    if (!token->length || token->length > LONGEST_NUMBER)
        return false;
    memcpy(text, token->source->next, token->length);
    text[token->length] = '\0';
    *value = strtold(text, &end);
    return strspn(text, "0123456789+-.eE") == token->length && !*end && isfinite(*value);
}

/* A number without an exponent, less the zeros that say nothing. */
typedef struct plain_number {
    bool negative;
    const char *digits;
    size_t size;
} plain_number;

static bool read_plain_number(const token_reader *token, plain_number *number) {
    const char *at = token->source->next, *end = at + token->length;
    bool negative = at < end && *at == '-';
    at += negative || (at < end && *at == '+');
    size_t points = 0;
    for (const char *each = at; each < end; each++)
        if ((*each < '0' || *each > '9') && (*each != '.' || points++))
            return false;
    if ((size_t)(end - at) == points)
        return false;
    while (points && end[-1] == '0')
        end--;
    end -= end[-1] == '.';
    while (at < end && *at == '0')
        at++;
    *number = (plain_number){negative && at < end, at, (size_t)(end - at)};
    return true;
}

static bool tokens_match(const token_reader *expected, const token_reader *actual,
                         double tolerance) {
    if (expected->length == actual->length &&
        memcmp(expected->source->next, actual->source->next, actual->length) == 0)
        return true;
    plain_number one, other;
    if (tolerance == 0 && read_plain_number(expected, &one) && read_plain_number(actual, &other))
        return one.negative == other.negative && one.size == other.size &&
               memcmp(one.digits, other.digits, one.size) == 0;
    long double wanted, got;
    if (tolerance < 0 || !read_number(expected, &wanted) || !read_number(actual, &got))
        return false;
    /* An error of exactly the tolerance must not fail by how binary fractions round. */
    const long double rounding = 1 + 1e-9L;
    return fabsl(got - wanted) <= tolerance * rounding * fmaxl(1, fabsl(wanted));
}

bool gb_compare_tokens(gb_source *expected, gb_source *actual, const gb_token_rules *rules,
                       gb_text_difference *difference, const gb_source **failed, gb_error *error) {
    token_reader wanted = {expected, 1, 1, 0}, got = {actual, 1, 1, 0};
    *difference = (gb_text_difference){0};
    for (;;) {
        uint64_t last_line = got.line, last_end = got.column + got.length;
        *failed = expected;
        if (!next_token(&wanted, error))
            return false;
        *failed = actual;
        if (!next_token(&got, error))
            return false;
        if (!wanted.length && !got.length)
            return true;
        bool moved = rules->same_lines && wanted.length && got.length && wanted.line != got.line;
        if (!moved && tokens_match(&wanted, &got, rules->tolerance))
            continue;
        *difference = (gb_text_difference){.found = true, .line = got.line, .column = got.column};
        if (moved && wanted.line < got.line) {
            difference->line = wanted.line;
            difference->column = wanted.line == last_line ? last_end : 1;
            got.length = 0;
        } else if (moved) {
            wanted.length = 0;
        }
        gb_take_excerpt(difference->expected, sizeof difference->expected, expected->next,
                        wanted.length);
        gb_take_excerpt(difference->actual, sizeof difference->actual, actual->next, got.length);
        return true;
    }
}

/* An integer that is off is wrong, however large it is. */
static double error_between(const token_reader *expected, const token_reader *actual) {
    long double wanted, got;
    bool are_real = memchr(expected->source->next, '.', expected->length) ||
                    memchr(actual->source->next, '.', actual->length);
    return are_real && read_number(expected, &wanted) && read_number(actual, &got)
               ? fmax((double)(fabsl(got - wanted) / fmaxl(1, fabsl(wanted))), 2e-10)
               : INFINITY;
}

bool gb_survey_tokens(gb_source *expected, gb_source *actual, double tolerance,
                      gb_token_survey *survey, gb_error *error) {
    token_reader wanted = {expected, 1, 1, 0}, got = {actual, 1, 1, 0};
    gb_text_difference *first = &survey->first;
    *survey = (gb_token_survey){0};
    for (; next_token(&wanted, error) && next_token(&got, error); survey->tokens++) {
        if (!wanted.length && !got.length)
            return true;
        if (tokens_match(&wanted, &got, tolerance))
            continue;
        if (isfinite(survey->error))
            survey->error = fmax(survey->error, error_between(&wanted, &got));
        if (survey->different++)
            continue;
        *first = (gb_text_difference){.found = true, .line = got.line, .column = got.column};
        gb_take_excerpt(first->expected, sizeof first->expected, expected->next, wanted.length);
        gb_take_excerpt(first->actual, sizeof first->actual, actual->next, got.length);
        survey->first_is_whole =
            wanted.length && got.length && GB_MAX(wanted.length, got.length) < sizeof first->actual;
    }
    return false;
}

bool gb_compare_exactly(gb_source *expected, gb_source *actual, gb_text_difference *difference,
                        const gb_source **failed, gb_error *error) {
    enum {
        SHOWN = 24
    };
    *difference = (gb_text_difference){.line = 1, .column = 1};
    for (size_t equal = 1; equal;) {
        *failed = expected;
        if (!gb_source_fill(expected, SHOWN, error))
            return false;
        *failed = actual;
        if (!gb_source_fill(actual, SHOWN, error))
            return false;
        equal = GB_MIN(gb_source_available(expected), gb_source_available(actual));
        if (memcmp(expected->next, actual->next, equal) != 0)
            for (equal = 0; expected->next[equal] == actual->next[equal];)
                equal++;
        difference->column += equal;
        const char *end = actual->next + equal;
        for (const char *at = actual->next; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
            difference->line++;
            difference->column = (uint64_t)(end - at);
        }
        expected->next += equal;
        actual->next += equal;
    }
    difference->found = gb_source_available(expected) || gb_source_available(actual);
    gb_take_excerpt(difference->expected, SHOWN, expected->next, gb_source_available(expected));
    gb_take_excerpt(difference->actual, SHOWN, actual->next, gb_source_available(actual));
    return true;
}
