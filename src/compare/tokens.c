#include "compare/texts.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CTRL_Z = 0x1a
};

typedef struct token_reader {
    gb_source *source;
    bool as_kattis;
    bool keeps_space; /* a run of white space is a token too */
    bool out_of_memory;
    uint64_t line, column;
    size_t length; /* of the token at source->next; 0 at the end */
} token_reader;

static token_reader begin_reading(gb_source *source, const gb_comparison *rules) {
    bool as_kattis = rules->mode == GB_COMPARE_KATTIS;
    return (token_reader){.source = source,
                          .as_kattis = as_kattis,
                          .keeps_space = as_kattis && rules->kattis.space_change_sensitive,
                          .line = 1,
                          .column = 1};
}

/* Of the white space character at this offset in the window, or 0. */
static size_t space_size(const token_reader *reader, size_t offset) {
    const char *at = reader->source->next + offset;
    if (*at == ' ' || (*at >= '\t' && *at <= '\r'))
        return 1;
    return reader->as_kattis ? 0 : gb_blank_size(at, (size_t)(reader->source->end - at));
}

static bool pass_space(token_reader *reader, gb_error *error) {
    gb_source *source = reader->source;
    for (size_t space;; source->next += space) {
        if (gb_source_available(source) < 2 && !gb_source_fill(source, 2, error))
            return false;
        size_t size = gb_source_available(source);
        space = size ? space_size(reader, 0) : 0;
        if (!space)
            return true;
        bool ends_line = source->next[0] == '\n' ||
                         (source->next[0] == '\r' && (size == 1 || source->next[1] != '\n'));
        reader->line += ends_line;
        reader->column = ends_line ? 1 : reader->column + space;
    }
}

static bool next_token(token_reader *reader, gb_error *error) {
    gb_source *source = reader->source;
    bool was_space = reader->length && space_size(reader, 0);
    if (!was_space) {
        source->next += reader->length;
        reader->column += reader->length;
    }
    if ((was_space || !reader->keeps_space) && !pass_space(reader, error))
        return false;
    size_t length = 0;
    for (;;) {
        /* A window's last byte may be half a no-break space. */
        size_t size = gb_source_available(source), known = size - (size && !source->ended);
        bool is_space = known && space_size(reader, 0);
        while (length < known && (space_size(reader, length) > 0) == is_space)
            length++;
        if (length < known || source->ended)
            break;
        if (!gb_source_fill(source, 2 * length + 2, error))
            return false;
    }
    bool is_last = length && length == gb_source_available(source);
    reader->length = length - (is_last && !reader->as_kattis && source->next[length - 1] == CTRL_Z);
    return true;
}

/* Decimal notation only: strtold alone would also take "nan" and "0x10". */
static bool read_number(token_reader *token, long double *value) {
    char *text = strndup(token->source->next, token->length), *end;
    token->out_of_memory |= !text;
    if (!text)
        return false;
    *value = token->as_kattis ? strtod(text, &end) : strtold(text, &end);
    bool is_number = *text && strspn(text, "0123456789+-.eE") == token->length && !*end;
    free(text);
    return is_number && isfinite(*value);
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

static char folded(char byte) {
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

static bool match_as_kattis(token_reader *expected, token_reader *actual,
                            const gb_kattis_rules *rules) {
    long double wanted, got;
    if (rules->has_tolerance && read_number(expected, &wanted))
        return read_number(actual, &got) &&
               fabs((double)got - (double)wanted) <=
                   fmax(rules->absolute, rules->relative * fabs((double)wanted));
    bool same = !rules->case_sensitive && expected->length == actual->length;
    for (size_t i = 0; same && i < actual->length; i++)
        same = folded(expected->source->next[i]) == folded(actual->source->next[i]);
    return same;
}

static bool tokens_match(token_reader *expected, token_reader *actual, const gb_comparison *rules) {
    if (expected->length == actual->length &&
        memcmp(expected->source->next, actual->source->next, actual->length) == 0)
        return true;
    if (rules->mode == GB_COMPARE_KATTIS)
        return match_as_kattis(expected, actual, &rules->kattis);
    double tolerance = rules->tokens.tolerance;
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

bool gb_compare_tokens(gb_source *expected, gb_source *actual, const gb_comparison *rules,
                       gb_text_difference *difference, const gb_source **failed, gb_error *error) {
    token_reader wanted = begin_reading(expected, rules), got = begin_reading(actual, rules);
    bool same_lines = rules->mode == GB_COMPARE_TOKENS && rules->tokens.same_lines;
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
        bool moved = same_lines && wanted.length && got.length && wanted.line != got.line;
        if (!moved && tokens_match(&wanted, &got, rules))
            continue;
        if (wanted.out_of_memory || got.out_of_memory)
            return gb_fail_memory(error);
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
static double error_between(token_reader *expected, token_reader *actual) {
    long double wanted, got;
    bool are_real = memchr(expected->source->next, '.', expected->length) ||
                    memchr(actual->source->next, '.', actual->length);
    return are_real && read_number(expected, &wanted) && read_number(actual, &got)
               ? fmax((double)(fabsl(got - wanted) / fmaxl(1, fabsl(wanted))), 2e-10)
               : INFINITY;
}

bool gb_survey_tokens(gb_source *expected, gb_source *actual, double tolerance,
                      gb_token_survey *survey, gb_error *error) {
    const gb_comparison rules = {.mode = GB_COMPARE_TOKENS, .tokens.tolerance = tolerance};
    token_reader wanted = begin_reading(expected, &rules), got = begin_reading(actual, &rules);
    gb_text_difference *first = &survey->first;
    *survey = (gb_token_survey){0};
    for (; next_token(&wanted, error) && next_token(&got, error); survey->tokens++) {
        if (!wanted.length && !got.length)
            return true;
        if (tokens_match(&wanted, &got, &rules))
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
