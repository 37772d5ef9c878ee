#include "batch/steps.h"

#include "base/clock.h"
#include "grid/scanner.h"
#include "io/contents.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static const gb_file *program_output(const gb_step *at) {
    return at->pipeline->program->output(at->worker->runner);
}

/* A program gets the case in its clean form, or without a problem its bytes. */
static bool read_input(const gb_step *at) {
    const gb_pipeline *pipeline = at->pipeline;
    gb_worker *worker = at->worker;
    if (!gb_step_admit(at->item, at->record) || (!pipeline->inputs_are_bytes && !gb_step_read(at)))
        return false;
    if (!pipeline->program)
        return true;
    uint64_t mark = gb_now_ns();
    const gb_file_copy bytes = {worker->sources, &at->item->input, GB_SOURCE_BYTES};
    gb_error error;
    bool fed = pipeline->program->feed(
        worker->runner, &worker->sink,
        pipeline->inputs_are_bytes ? gb_file_content(&bytes) : gb_input_content(worker->instance),
        &error);
    at->record->phase_ns[GB_PHASE_READ] += gb_lap_ns(&mark);
    if (fed && pipeline->inputs_are_bytes) {
        at->record->input_bytes = worker->sources->stored_bytes;
        at->record->input_id = worker->sink.digest;
    }
    return fed || gb_record_fail_input(at->record, &error, NULL);
}

static bool answer(const gb_step *at) {
    const gb_program_steps *program = at->pipeline->program;
    return program ? program->run(program->context, at->worker, at->record)
                   : gb_step_solve(at, GB_PHASE_SOLVE);
}

static bool write_answer(const gb_step *at) {
    gb_file_copy output = {at->worker->sources, NULL, GB_SOURCE_STORED};
    if (at->pipeline->program)
        output.file = program_output(at);
    return gb_destination_write(at->pipeline->destination, at->item, at->worker,
                                output.file ? gb_file_content(&output)
                                            : gb_answer_content(at->worker->instance),
                                at->record);
}

static bool miss_expected(const gb_step *at) {
    gb_record_set(at->record, GB_STATUS_MISSING, "%s: no expected file", at->item->input.label);
    if (at->item->own_output)
        gb_record_note(at->record, "%s is gridbatch's own output (--update writes expected files)",
                       at->item->own_output);
    return false;
}

/* Makes sure that there is something right to hold a program's output against. */
static bool prepare_reference(const gb_step *at) {
    const gb_file *expected = &at->item->expected;
    if (at->pipeline->inputs_are_bytes)
        return expected->path || at->pipeline->program->check || miss_expected(at);
    if (gb_step_solve(at, GB_PHASE_CHECK) &&
        (at->pipeline->update || !expected->path ||
         gb_step_judge(at->worker, expected, GB_ROLE_EXPECTED, at->record)))
        return true;
    if (at->record->status == GB_STATUS_WRONG)
        gb_record_set(at->record, GB_STATUS_ERROR, "the expected file is wrong");
    return false;
}

/* Judges NAME.out and NAME.out.gz, whichever are there. */
static bool check_stored_outputs(const gb_step *at, const char *directory) {
    bool found = false, right = true;
    for (int gzip = 0; gzip <= 1 && right; gzip++) {
        char *path = gb_output_path(directory, at->item->name, gzip);
        const gb_file output = {.path = path, .label = path};
        gb_error error;
        struct stat status;
        if (!path) {
            right =
                gb_fail_memory(&error) || gb_record_fail(at->record, &error, at->item->input.label);
        } else if (stat(path, &status) == 0) {
            found = true;
            at->record->output_bytes = (uint64_t)status.st_size;
            right = at->pipeline->program
                        ? gb_step_compare(at, &at->item->expected, &output)
                        : gb_step_judge(at->worker, &output, GB_ROLE_OUTPUT, at->record);
        } else if (errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG) {
            gb_error_set_errno(&error, errno, "cannot open");
            right = gb_record_fail(at->record, &error, path);
        }
        free(path);
    }
    if (right && !found)
        gb_record_set(at->record, GB_STATUS_MISSING, "%s/%s.out: no such output", directory,
                      at->item->name);
    return right && found;
}

static bool check(const gb_step *at) {
    const gb_pipeline *pipeline = at->pipeline;
    const gb_file *expected = &at->item->expected;
    if (pipeline->program)
        return (!pipeline->destination || prepare_reference(at)) &&
               (at->record->reused
                    ? check_stored_outputs(at, gb_destination_directory(pipeline->destination))
                    : gb_step_compare(at, expected, program_output(at)));
    if (pipeline->outputs && !check_stored_outputs(at, pipeline->outputs))
        return false;
    return expected->path ? gb_step_judge(at->worker, expected, GB_ROLE_EXPECTED, at->record)
                          : pipeline->outputs || miss_expected(at);
}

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
static bool answer_is_blank(const gb_step *at) {
    gb_worker *worker = at->worker;
    gb_error error;
    if (at->pipeline->program)
        return is_blank(at, program_output(at));
    return at->pipeline->problem.identify &&
           gb_worker_spell_answer(worker, &worker->text, &error) &&
           is_blank(at, &(gb_file){.memory = &worker->text});
}

/* An expected file that is wrong or damaged is. One that cannot be opened fails the case. */
static bool is_outdated(const gb_step *at) {
    const gb_file *expected = &at->item->expected;
    gb_pipeline by_text = *at->pipeline;
    by_text.inputs_are_bytes = true;
    gb_record opinion = {.name = at->record->name};
    if (at->pipeline->program)
        gb_step_compare(&(gb_step){&by_text, at->worker, at->item, &opinion}, expected,
                        program_output(at));
    else
        gb_step_judge(at->worker, expected, GB_ROLE_EXPECTED, &opinion);
    at->record->phase_ns[GB_PHASE_CHECK] += opinion.phase_ns[GB_PHASE_CHECK];
    /* A checker cannot take an empty placeholder for the jury's answer. */
    bool outdated =
        opinion.status == GB_STATUS_WRONG ||
        (opinion.status == GB_STATUS_ERROR && (is_damaged(at, expected) || is_blank(at, expected)));
    if (!outdated && opinion.status != GB_STATUS_OK)
        gb_record_take_verdict(at->record, &opinion);
    gb_record_reset(&opinion);
    return outdated;
}

static bool update(const gb_step *at) {
    const gb_pipeline *pipeline = at->pipeline;
    const gb_file *expected = &at->item->expected;
    /* Where we know the answer, a wrong one never becomes the expected file. */
    if (pipeline->program && !pipeline->inputs_are_bytes &&
        !(prepare_reference(at) && gb_step_compare(at, &(gb_file){0}, program_output(at))))
        return false;
    if (expected->path && !is_outdated(at))
        return false;
    /* A program that writes to a file of its own prints nothing, and would wipe every answer. */
    if (!expected->path || pipeline->force || !answer_is_blank(at))
        return write_answer(at);
    gb_record_set(at->record, GB_STATUS_ERROR,
                  "%s: not updated, for the new answer is empty; --force allows that",
                  expected->label);
    return false;
}

void gb_pipeline_run(const gb_pipeline *pipeline, gb_worker *worker, const gb_case *item,
                     gb_record *record) {
    const gb_step *at = &(gb_step){pipeline, worker, item, record};
    gb_destination *destination = pipeline->destination;
    /* A program is not run for nothing but a verdict that cannot be given. */
    if (!read_input(at) || (pipeline->program && !destination && !prepare_reference(at)))
        return;
    bool reused = destination && gb_destination_reuse(destination, item, worker, record);
    if ((!reused || (pipeline->verify && !pipeline->program)) && !answer(at))
        return;
    if (pipeline->update)
        update(at);
    else if ((!destination || reused || write_answer(at)) && pipeline->verify)
        check(at);
}

static void *open_worker(void *pipeline, const gb_cancel *cancel, gb_error *error) {
    return gb_worker_new(&((const gb_pipeline *)pipeline)->problem, cancel, error);
}

static void run_case(void *context, void *worker, size_t index, gb_record *record) {
    const gb_pipeline *pipeline = context;
    gb_pipeline_run(pipeline, worker, &pipeline->set->cases[index], record);
}

gb_job gb_pipeline_job(gb_pipeline *pipeline) {
    return (gb_job){pipeline, open_worker, gb_worker_free, run_case, pipeline->set};
}

gb_checks gb_pipeline_checks(const gb_pipeline *pipeline) {
    const gb_comparison *how = &pipeline->comparison;
    bool by_lines = how->mode == GB_COMPARE_LINES;
    bool tolerant = how->mode == GB_COMPARE_TOKENS && how->tokens.tolerance >= 0;
    return (gb_checks){.stated = true,
                       .answers = pipeline->verify,
                       .update = pipeline->update,
                       .outputs = pipeline->outputs,
                       .comparison = !pipeline->verify                               ? NULL
                                     : pipeline->program && pipeline->program->check ? "checker"
                                     : by_lines && !pipeline->inputs_are_bytes       ? "problem"
                                     : how->mode == GB_COMPARE_EXACT                 ? "exact"
                                     : by_lines || how->tokens.same_lines            ? "lines"
                                                                                     : "tokens",
                       .problem = pipeline->problem.name,
                       .has_tolerance = tolerant,
                       .tolerance = tolerant ? how->tokens.tolerance : 0};
}
