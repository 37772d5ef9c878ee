#include "compare/texts.h"

#include "io/contents.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A run of white space, or of other bytes. The text ends in a NUL. */
typedef struct stretch {
    const char *start, *end, *text_end;
} stretch;

static void advance(stretch *at, bool over_space) {
    for (at->start = at->end;
         at->end < at->text_end &&
         (*at->end == ' ' || (*at->end >= '\t' && *at->end <= '\r')) == over_space;)
        at->end++;
}

static char folded(char byte) {
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

static bool same_bytes(stretch one, stretch other, bool any_case) {
    if (one.end - one.start != other.end - other.start)
        return false;
    for (; one.start < one.end; one.start++, other.start++)
        if (*one.start != *other.start && !(any_case && folded(*one.start) == folded(*other.start)))
            return false;
    return true;
}

static bool read_number(stretch token, double *value) {
    char *end;
    if (token.start == token.end ||
        token.start + strspn(token.start, "0123456789+-.eE") != token.end)
        return false;
    *value = strtod(token.start, &end);
    return end == token.end && isfinite(*value);
}

static bool tokens_match(stretch wanted, stretch got, const gb_kattis_rules *rules) {
    double answer, given;
    if (!rules->has_tolerance || !read_number(wanted, &answer))
        return same_bytes(wanted, got, !rules->case_sensitive);
    return read_number(got, &given) &&
           fabs(given - answer) <= fmax(rules->absolute, rules->relative * fabs(answer));
}

static void compare(const gb_buffer texts[2], const gb_kattis_rules *rules,
                    gb_text_difference *difference) {
    stretch wanted = {NULL, texts[0].data, texts[0].data + texts[0].size},
            got = {NULL, texts[1].data, texts[1].data + texts[1].size};
    for (bool over_space = true; !difference->found; over_space = !over_space) {
        if (wanted.end == wanted.text_end && got.end == got.text_end)
            return;
        advance(&wanted, over_space);
        advance(&got, over_space);
        difference->found = over_space
                                ? rules->space_change_sensitive && !same_bytes(wanted, got, false)
                                : !tokens_match(wanted, got, rules);
    }
    for (const char *at = texts[1].data; at < got.start; at++) {
        difference->line += *at == '\n';
        difference->column = *at == '\n' ? 1 : difference->column + 1;
    }
    gb_take_excerpt(difference->expected, sizeof difference->expected, wanted.start,
                    (size_t)(wanted.end - wanted.start));
    gb_take_excerpt(difference->actual, sizeof difference->actual, got.start,
                    (size_t)(got.end - got.start));
}

bool gb_compare_as_kattis(gb_source *expected, gb_source *actual, const gb_kattis_rules *rules,
                          gb_text_difference *difference, const gb_source **failed,
                          gb_error *error) {
    gb_buffer texts[2] = {{0}, {0}};
    *difference = (gb_text_difference){.line = 1, .column = 1};
    *failed = expected;
    bool read = gb_read_rest(expected, &texts[0], error) && (*failed = actual) &&
                gb_read_rest(actual, &texts[1], error);
    if (read)
        compare(texts, rules, difference);
    gb_buffer_free(&texts[0]);
    gb_buffer_free(&texts[1]);
    return read;
}
