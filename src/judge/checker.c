#include "judge/checker.h"

#include "base/directory.h"
#include "base/numbers.h"
#include "io/contents.h"
#include "io/output_file.h"
#include "judge/ending.h"
#include "judge/words.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_MESSAGE_BYTES = 500
};

const gb_limits gb_checker_limits = {.time_ns = UINT64_C(30000000000),
                                     .memory_bytes = UINT64_C(4096) << 20,
                                     .output_bytes = UINT64_C(256) << 20};

typedef struct checker_call {
    gb_worker *worker;
    const gb_checker *checker;
    const gb_content *contents; /* by operand */
    gb_ending ending;
} checker_call;

typedef struct path_text {
    char text[PATH_MAX];
} path_text;

static const gb_limits *limits_of(const checker_call *state) {
    return state->checker->limits ? state->checker->limits : &gb_checker_limits;
}

static path_text path_of(const checker_call *state, const char *name, const char *inner_name) {
    path_text path;
    snprintf(path.text, sizeof path.text, "%s/checker%s%s%s",
             gb_runner_directory(state->worker->runner), *name ? "/" : "", name, inner_name);
    return path;
}

/* The checker gets plain copies, so it need not know gzip and cannot harm the set. */
static bool add_operand(const checker_call *state, gb_checker_operand operand, gb_buffer *words,
                        gb_error *error) {
    static const char *const names[GB_OPERAND_COUNT] = {"input", "output", "answer", "feedback/"};
    path_text path = path_of(state, names[operand], "");
    gb_add_word(words, path.text);
    if (operand == GB_OPERAND_FEEDBACK)
        return gb_make_directory(path.text, false, error);
    return gb_write_file(&state->worker->sink, path.text, &(gb_file_options){0},
                         state->contents[operand], error);
}

static bool run_checker(checker_call *state, gb_error *error) {
    gb_worker *worker = state->worker;
    const gb_protocol *protocol = state->checker->protocol;
    const gb_buffer *command = &state->checker->program->words;
    gb_buffer *words = &worker->text;
    gb_buffer_clear(words);
    gb_buffer_append(words, command->data, command->size);
    for (size_t i = 0; i < GB_CHECKER_OPERANDS; i++)
        if (!add_operand(state, protocol->operands[i], words, error))
            return false;
    for (const char *more = state->checker->arguments; more && *more; more += strlen(more) + 1)
        gb_add_word(words, more);
    gb_content input =
        protocol->output_on_stdin ? state->contents[GB_OPERAND_OUTPUT] : gb_no_content();
    /* The copies are its own, even to write: C++'s fstream opens a file both ways. */
    const gb_program *program = state->checker->program;
    gb_buffer grants = {0};
    gb_buffer_append(&grants, program->grants.data, program->grants.size);
    gb_grant(&grants, GB_GRANT_WRITE, path_of(state, "", "").text);
    bool ran = gb_runner_feed(worker->runner, &worker->sink, input, error) &&
               gb_runner_run(worker->runner, words, program->is_free ? NULL : &grants,
                             limits_of(state), GB_IN_EMPTY_DIRECTORY, &state->ending, error);
    gb_buffer_free(&grants);
    return ran;
}

static bool read_text(gb_worker *worker, const gb_file *file, gb_error *error) {
    return gb_read_message(&(gb_file_copy){worker->sources, file, GB_SOURCE_STORED},
                           MOST_MESSAGE_BYTES, &worker->text, error);
}

/* Python and Java end an uncaught exception with the status that testlib uses for "wrong". A failed
 * assertion, though, is how many small checkers reject. */
static bool died_of_exception(const gb_ending *ending) {
    return (ending->said[GB_SAID_TRACEBACK] || strstr(ending->exception, "\"main\"")) &&
           !ending->said[GB_SAID_ASSERTION];
}

static gb_ruling ruling_of(const checker_call *state, const char *printed) {
    const gb_protocol *protocol = state->checker->protocol;
    int status = gb_ending_exit_status(&state->ending);
    if (status < 0 || (status == 1 && protocol->other_status == GB_RULING_FAILED &&
                       died_of_exception(&state->ending)))
        return GB_RULING_FAILED;
    return gb_protocol_ruling(protocol, status, printed);
}

static void note_failure(const checker_call *state, const char *printed, gb_record *record) {
    const gb_protocol *protocol = state->checker->protocol;
    gb_phrase cause;
    if (gb_ending_status(&state->ending, limits_of(state), &cause) != GB_STATUS_OK)
        gb_record_set(record, GB_STATUS_ERROR, "the checker failed: %s", cause.text);
    else if (protocol->score_on_stdout)
        gb_record_set(record, GB_STATUS_ERROR, "the checker failed: '%s' is no score from 0 to 1",
                      printed);
    else
        gb_record_set(record, GB_STATUS_ERROR,
                      "the checker failed: exit status 0 is no verdict in the %s protocol",
                      protocol->name);
}

/* testlib's _pc(n) exits with n, even 0, and its points with 7. */
static bool gives_points(const checker_call *state) {
    const gb_ending *ending = &state->ending;
    bool points = gb_ending_exit_status(ending) == 7 && ending->said[GB_SAID_POINTS];
    return state->checker->protocol->takes_result_file && gb_ending_exit_status(ending) >= 0 &&
           (points || ending->said[GB_SAID_PARTIAL]);
}

static bool read_score(const char *text, double *score) {
    char *end;
    *score = strtod(text, &end);
    return end != text && (!*end || *end == '\n' || *end == '\r');
}

/* An accepting status may come with a file that takes some of it back. */
static bool note_feedback(const checker_call *state, gb_record *record, gb_error *error) {
    static const char *const names[] = {"score_multiplier.txt", "score.txt"};
    if (access(path_of(state, "feedback/", "nextpass.in").text, F_OK) == 0)
        gb_record_set(
            record, GB_STATUS_ERROR,
            "the checker asks for another pass, and multi-pass problems are not supported");
    for (size_t i = 0; i < GB_COUNT(names) && record->status == GB_STATUS_OK; i++) {
        path_text path = path_of(state, "feedback/", names[i]);
        double score;
        if (access(path.text, F_OK) != 0)
            continue;
        if (!read_text(state->worker, &(gb_file){.path = path.text, .label = names[i]}, error))
            return false;
        const char *text = state->worker->text.data;
        bool is_number = read_score(text, &score);
        if (is_number && score < 1)
            gb_record_set(record, GB_STATUS_WRONG, "the checker gives a score of only %s", text);
        else if (!is_number || i == 1)
            gb_record_set(record, GB_STATUS_ERROR,
                          "the checker gives a score of '%s' in %s, which may not be the full one",
                          text, names[i]);
    }
    return true;
}

static bool note_acceptance(const checker_call *state, gb_record *record, gb_error *error) {
    const char *printed = state->worker->text.data;
    double score;
    if (!state->checker->protocol_named && read_score(printed, &score))
        gb_record_set(record, GB_STATUS_ERROR,
                      "the checker prints a score, %g: give --protocol cms, or testlib if "
                      "that means nothing",
                      score);
    return !state->checker->protocol->message_file || note_feedback(state, record, error);
}

static bool note_ruling(const checker_call *state, gb_record *record, gb_error *error) {
    gb_worker *worker = state->worker;
    if (!read_text(worker, gb_runner_output(worker->runner), error))
        return false;
    gb_ruling ruling = gives_points(state) ? GB_RULING_WRONG : ruling_of(state, worker->text.data);
    if (ruling == GB_RULING_ACCEPTED)
        return note_acceptance(state, record, error);
    if (ruling == GB_RULING_FAILED) {
        note_failure(state, worker->text.data, record);
        return true;
    }

    const char *file_name = state->checker->protocol->message_file;
    path_text path = path_of(state, "feedback/", file_name ? file_name : "");
    bool has_file = file_name && access(path.text, F_OK) == 0;
    if (has_file && !read_text(worker, &(gb_file){.path = path.text, .label = file_name}, error))
        return false;
    gb_phrase last_words = gb_ending_last_words(&state->ending);
    const char *message = has_file || !last_words.text[0] ? worker->text.data : last_words.text;
    gb_record_set(record, GB_STATUS_WRONG, "the checker rejects the output%s%s%s",
                  ruling == GB_RULING_MALFORMED ? " as malformed" : "", *message ? ": " : "",
                  message);
    return true;
}

bool gb_ask_checker(const gb_checker *checker, gb_worker *worker, const gb_content files[3],
                    gb_record *record) {
    checker_call state = {.worker = worker, .checker = checker, .contents = files};
    gb_error error;
    bool ruled = run_checker(&state, &error) && note_ruling(&state, record, &error);
    gb_remove_tree(path_of(&state, "", "").text);
    return ruled ? record->status == GB_STATUS_OK : gb_record_fail(record, &error, NULL);
}
