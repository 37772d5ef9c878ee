#include "judge/verdict.h"

#include "base/clock.h"
#include "batch/case_steps.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct text_pair {
    gb_trial *trial;
    const gb_file *expected; /* no path: the text is in trial->text */
    const gb_file *output;
} text_pair;

/* On failure, *failed is the source that could not be read. */
static bool compare_once(const text_pair *pair, const gb_comparison *comparison,
                         gb_text_difference *difference, const gb_source **failed,
                         gb_error *error) {
    gb_source *expected = &pair->trial->second_source, *actual = &pair->trial->workspace->source;
    gb_source_mode mode = comparison->mode == GB_COMPARE_EXACT ? GB_SOURCE_BYTES : GB_SOURCE_TEXT;
    const gb_buffer *own = &pair->trial->text;
    *failed = expected;
    if (!(pair->expected->path
              ? gb_source_open(expected, pair->expected->path, mode, error)
              : gb_source_open_memory(expected, own->data, own->size, mode, error)))
        return false;
    *failed = actual;
    if (mode == GB_SOURCE_BYTES && pair->output == gb_runner_output(pair->trial->runner))
        mode = GB_SOURCE_STORED;
    if (!gb_source_open(actual, pair->output->path, mode, error))
        return false;
    if (comparison->mode == GB_COMPARE_EXACT)
        return gb_compare_exactly(expected, actual, difference, failed, error);
    if (comparison->mode == GB_COMPARE_TOKENS)
        return gb_compare_tokens(expected, actual, &comparison->tokens, difference, failed, error);
    return gb_compare_lines(expected, actual, difference, failed, error);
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

static void note_difference(const gb_text_difference *difference, const gb_file *output,
                            gb_record *record) {
    char wanted[2 * sizeof difference->expected], got[2 * sizeof difference->actual];
    spell_line_ends(difference->expected, wanted);
    spell_line_ends(difference->actual, got);
    gb_record_set(record, GB_STATUS_WRONG,
                  "%s:%" PRIu64 ":%" PRIu64 ": expected %s%s%s, found %s%s%s", output->label,
                  difference->line, difference->column, *wanted ? "'" : "nothing more", wanted,
                  *wanted ? "'" : "", *got ? "'" : "nothing", got, *got ? "'" : "");
}

static bool is_large_and_identical(const text_pair *pair) {
    gb_trial *trial = pair->trial;
    return pair->expected->path && pair->output == gb_runner_output(trial->runner) &&
           gb_runner_output_is(trial->runner, pair->expected->path, &trial->second_source);
}

static void compare_texts(const text_pair *pair, const gb_comparison *comparison,
                          gb_record *record) {
    gb_text_difference difference;
    const gb_source *failed;
    gb_error error;
    /* Texts with equal lines have equal tokens, and lines are compared much faster. */
    bool by_tokens = comparison->mode == GB_COMPARE_TOKENS;
    bool read = compare_once(pair, by_tokens ? &(gb_comparison){GB_COMPARE_LINES, {0}} : comparison,
                             &difference, &failed, &error);
    if (read && by_tokens && difference.found)
        read = compare_once(pair, comparison, &difference, &failed, &error);
    if (read) {
        if (difference.found)
            note_difference(&difference, pair->output, record);
    } else if (failed == &pair->trial->second_source) {
        gb_record_fail(record, &error, pair->expected->label);
    } else {
        gb_record_fail(record, &error, pair->output->label);
        /* Bytes that only start like gzip or UTF-16. */
        if (error.kind == GB_ERROR_CONTENT)
            record->status = GB_STATUS_WRONG;
    }
}

/* Gives `record` the verdict of `other`, and leaves `other` empty. */
static void take_verdict(gb_record *record, gb_record *other) {
    free(record->message);
    free(record->diff);
    record->status = other->status;
    record->message = other->message;
    record->diff = other->diff;
    *other = (gb_record){0};
}

/* For an output that differs. If the input is a case of one of our problems and the expected file
 * is right for it, then that problem's checker may accept the output, or else its grid shows where
 * the output is wrong. Any other input leaves the verdict as it is. */
static void consult_own_problems(gb_trial *trial, const gb_case *item, gb_compare_mode mode,
                                 const gb_file *output, gb_record *record) {
    gb_workspace *workspace = trial->workspace;
    gb_record opinion = {.name = record->name};
    bool is_ours = gb_step_read(workspace, &item->input, NULL, &opinion) &&
                   (workspace->problem->check || mode == GB_COMPARE_LINES) &&
                   gb_step_solve(workspace, &item->input, &opinion) &&
                   gb_step_judge(workspace, &item->expected, GB_ROLE_EXPECTED, &opinion);
    if (is_ours) {
        bool right = gb_step_judge(workspace, output, GB_ROLE_OUTPUT, &opinion);
        if (!right || workspace->problem->check)
            take_verdict(record, &opinion);
    } else if (opinion.status == GB_STATUS_ERROR || opinion.status == GB_STATUS_SKIPPED) {
        take_verdict(record, &opinion);
    }
    gb_record_reset(&opinion);
}

static bool spell_own_answer(gb_trial *trial, gb_record *record) {
    gb_sink *sink = &trial->workspace->sink;
    gb_error error;
    gb_buffer_clear(&trial->text);
    return (gb_sink_open_memory(sink, &trial->text, GB_PLAIN, &error) &&
            gb_sink_pour(sink, gb_workspace_answer(trial->workspace), &error)) ||
           gb_record_fail(record, &error, NULL);
}

bool gb_trial_compare(gb_trial *trial, const gb_case *item, const gb_problem *problem,
                      const gb_comparison *comparison, const gb_file *output, gb_record *record) {
    if (problem && (problem->check || comparison->mode == GB_COMPARE_LINES))
        return gb_step_judge(trial->workspace, output, GB_ROLE_OUTPUT, record);
    uint64_t mark = gb_now_ns();
    if (!item->expected.path && !spell_own_answer(trial, record))
        return false;
    const text_pair pair = {trial, &item->expected, output};
    if (!is_large_and_identical(&pair))
        compare_texts(&pair, comparison, record);
    if (!problem && record->status == GB_STATUS_WRONG)
        consult_own_problems(trial, item, comparison->mode, output, record);
    if (record->status == GB_STATUS_SKIPPED)
        gb_record_reset(record);
    else
        record->phase_ns[GB_PHASE_CHECK] += gb_lap_ns(&mark);
    return record->status == GB_STATUS_OK;
}
