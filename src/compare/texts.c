#include "compare/texts.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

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
