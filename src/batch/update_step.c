#include "batch/steps.h"

#include "grid/scanner.h"
#include "io/contents.h"

#include <ctype.h>

static bool is_damaged(const gb_step *at, const gb_file *file) {
    gb_source *source = at->worker->sources;
    gb_error error;
    bool read = gb_source_open_file(source, file, GB_SOURCE_TEXT, &error) &&
                gb_refuse_foreign_file(source, &error);
    for (; read && !source->ended; read = gb_source_fill(source, 1, &error))
        source->next = source->end;
    return !read && error.kind == GB_ERROR_CONTENT;
}

static bool is_blank(const gb_step *at, const gb_file *file) {
    gb_source *source = at->worker->sources;
    gb_error error;
    bool read = gb_source_open_file(source, file, GB_SOURCE_TEXT, &error);
    for (; read && gb_source_available(source); read = gb_source_fill(source, 1, &error))
        if (!isspace((unsigned char)*source->next++))
            return false;
    return read;
}

/* That of a built-in problem never is. */
static bool answer_is_blank(const gb_step *at, const gb_file *output) {
    gb_worker *worker = at->worker;
    gb_error error;
    if (output)
        return is_blank(at, output);
    return at->pipeline->problem.identify &&
           gb_worker_spell(worker, gb_answer_content(worker->instance), &worker->text, &error) &&
           is_blank(at, &(gb_file){.memory = &worker->text});
}

/* An expected file that is wrong or damaged is. One that cannot be opened fails the case. */
static bool is_outdated(const gb_step *at, const gb_file *output) {
    const gb_file *expected = &at->item->expected;
    gb_pipeline by_text = *at->pipeline;
    by_text.inputs_are_bytes = true;
    gb_record opinion = {.name = at->record->name};
    const gb_step aside = {&by_text, at->worker, at->item, &opinion};
    if (!output)
        gb_step_judge(at->worker, expected, GB_ROLE_EXPECTED, &opinion);
    else if (at->pipeline->program->check) /* the program is the jury, and the file is on trial */
        gb_step_compare(&aside, output, expected);
    else
        gb_step_compare(&aside, expected, output);
    at->record->phase_ns[GB_PHASE_CHECK] += opinion.phase_ns[GB_PHASE_CHECK];
    bool outdated =
        opinion.status == GB_STATUS_WRONG ||
        (opinion.status == GB_STATUS_ERROR && (is_damaged(at, expected) || is_blank(at, expected)));
    if (!outdated && opinion.status != GB_STATUS_OK)
        gb_record_take_verdict(at->record, &opinion);
    gb_record_reset(&opinion);
    return outdated;
}

/* Bytes are passed on unread, but an answer to a Git LFS pointer must not replace a real one. */
static bool has_real_input(const gb_step *at) {
    gb_source *source = at->worker->sources;
    gb_error error;
    return !(at->pipeline->inputs_are_bytes || at->worker->instance->reads_bytes) ||
           (gb_source_open_file(source, &at->item->input, GB_SOURCE_BYTES, &error) &&
            gb_refuse_foreign_file(source, &error)) ||
           gb_record_fail_input(at->record, &error, at->item->input.label);
}

/* A checker that rejects an answer even as the reference would reject the file that it becomes. */
static bool passes_own_check(const gb_step *at, const gb_file *output) {
    gb_worker *worker = at->worker;
    gb_error error;
    bool passes = true;
    if (output && at->pipeline->program->check && at->pipeline->inputs_are_bytes)
        passes = gb_step_compare(at, output, output);
    else if (!output && at->pipeline->problem.identify)
        passes = gb_worker_spell(worker, gb_answer_content(worker->instance), &worker->text, &error)
                     ? gb_step_judge(worker, &(gb_file){.label = "answer", .memory = &worker->text},
                                     GB_ROLE_OUTPUT, at->record)
                     : gb_record_fail(at->record, &error, NULL);
    if (at->record->status == GB_STATUS_WRONG)
        gb_record_set(at->record, GB_STATUS_WRONG,
                      "not updated, for the new answer fails its own check");
    return passes;
}

static bool update(const gb_step *at, const gb_file *output) {
    const gb_pipeline *pipeline = at->pipeline;
    const gb_file *expected = &at->item->expected;
    /* Where we know the answer, a wrong one never becomes the expected file. */
    if (pipeline->program && !pipeline->inputs_are_bytes &&
        !(gb_step_prepare_reference(at) && gb_step_compare(at, &(gb_file){0}, output)))
        return false;
    if (!pipeline->force && !has_real_input(at))
        return false;
    if (expected->path && !is_outdated(at, output))
        return false;
    /* A program that writes to a file of its own prints nothing, and would wipe every answer. */
    bool blank = answer_is_blank(at, output);
    if (blank && expected->path && !pipeline->force) {
        gb_record_set(at->record, GB_STATUS_ERROR,
                      "%s: not updated, for the new answer is empty; --force allows that",
                      expected->label);
        return false;
    }
    bool written = passes_own_check(at, output) && gb_step_write(at, output);
    if (written && blank)
        gb_record_note(at->record, "the new answer is empty");
    return written;
}

void gb_step_update(const gb_step *at) {
    const gb_file *output = gb_step_output(at);
    if (!output || !at->pipeline->program->check) {
        update(at, output);
        return;
    }
    /* What the checker prints takes the place of the program's output. */
    gb_buffer kept = {0};
    gb_file copy = *output;
    copy.memory = &kept;
    gb_error error;
    if (gb_source_open_file(at->worker->sources, output, GB_SOURCE_STORED, &error) &&
        gb_read_rest(at->worker->sources, &kept, &error))
        update(at, &copy);
    else
        gb_record_fail(at->record, &error, output->label);
    gb_buffer_free(&kept);
}
