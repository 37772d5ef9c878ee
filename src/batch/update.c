/* Whether a case's answer becomes its expected file. */
#include "batch/pipeline.h"

#include "grid/scanner.h"
#include "problem/worker.h"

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
    /* A file of no bytes is blank, even under the name of a compression. */
    bool read =
        gb_source_open_file(source, file, GB_SOURCE_STORED, &error) &&
        (!gb_source_available(source) || gb_source_open_file(source, file, GB_SOURCE_TEXT, &error));
    for (; read && gb_source_available(source); read = gb_source_fill(source, 1, &error))
        if (!isspace((unsigned char)*source->next++))
            return false;
    return read;
}

/* That of a built-in problem never is. */
static bool answer_is_blank(const gb_step *at) {
    gb_worker *worker = at->worker;
    gb_error error;
    if (at->output)
        return is_blank(at, at->output);
    return at->pipeline->problem.identify &&
           gb_worker_spell(worker, gb_answer_content(worker->instance), &worker->text, &error) &&
           is_blank(at, &(gb_file){.memory = &worker->text});
}

/* An expected file that is wrong or damaged is. One that cannot be opened fails the case. */
static bool is_outdated(gb_step *at) {
    const gb_file *expected = &at->item->expected;
    gb_record *record = at->record, opinion = {.name = record->name};
    at->record = &opinion;
    at->pipeline->checking->judge_expected(at);
    at->record = record;
    record->phase_ns[GB_PHASE_CHECK] += opinion.phase_ns[GB_PHASE_CHECK];
    bool outdated =
        opinion.status == GB_STATUS_WRONG ||
        (opinion.status == GB_STATUS_ERROR && (is_damaged(at, expected) || is_blank(at, expected)));
    if (!outdated && opinion.status != GB_STATUS_OK)
        gb_record_take_verdict(record, &opinion);
    gb_record_reset(&opinion);
    return outdated;
}

/* Bytes are passed on unread, but an answer to a Git LFS pointer must not replace a real one. */
static bool has_real_input(const gb_step *at) {
    gb_source *source = at->worker->sources;
    gb_error error;
    return at->record->rows ||
           (gb_source_open_file(source, &at->item->input, GB_SOURCE_BYTES, &error) &&
            gb_refuse_foreign_file(source, &error)) ||
           gb_record_fail_input(at->record, &error, at->item->input.label);
}

bool gb_step_update(gb_step *at) {
    const gb_pipeline *pipeline = at->pipeline;
    const gb_file *expected = &at->item->expected;
    if (!pipeline->answering->answer(at) || !(pipeline->force || has_real_input(at)))
        return false;
    if (pipeline->checking->vet_answer && !pipeline->checking->vet_answer(at))
        return false;
    if (expected->path && !is_outdated(at))
        return at->record->status == GB_STATUS_OK;
    /* Another problem's inputs may look just like one of ours. */
    bool is_guessed = !at->output && !pipeline->problem.name;
    if (is_guessed && expected->path && !pipeline->force && !at->fits && !is_blank(at, expected)) {
        gb_record_set(at->record, GB_STATUS_ERROR,
                      "%s: not updated, for it does not look like an answer of %s; if that is the "
                      "problem, give -p %s",
                      expected->label, at->record->problem, at->record->problem);
        return false;
    }
    /* A program that writes to a file of its own prints nothing, and would wipe every answer. */
    bool blank = answer_is_blank(at);
    if (blank && expected->path && !pipeline->force) {
        gb_record_set(at->record, GB_STATUS_ERROR,
                      "%s: not updated, for the new answer is empty; --force allows that",
                      expected->label);
        return false;
    }
    bool written = gb_step_write(at);
    if (written && blank)
        gb_record_note(at->record, "the new answer is empty");
    return written;
}
