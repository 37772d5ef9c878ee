#include "batch/steps.h"

#include "base/clock.h"
#include "io/contents.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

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

/* Judges NAME.out and NAME.out.gz, whichever are there. */
static bool check_stored_outputs(const gb_step *at, const char *directory) {
    bool found = false, right = true;
    for (int gzip = 0; gzip <= 1 && right; gzip++) {
        char *path = gb_output_path(directory, at->item->name, gzip);
        const gb_file output = {
            .path = path, .label = path, .never_gzip = !gzip && at->pipeline->program};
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
        return (!pipeline->destination || gb_step_prepare_reference(at)) &&
               (at->record->reused
                    ? check_stored_outputs(at, gb_destination_directory(pipeline->destination))
                    : gb_step_compare(at, expected, gb_step_output(at)));
    if (pipeline->outputs && !check_stored_outputs(at, pipeline->outputs))
        return false;
    return expected->path ? gb_step_judge(at->worker, expected, GB_ROLE_EXPECTED, at->record)
                          : pipeline->outputs || gb_step_miss_expected(at);
}

void gb_pipeline_run(const gb_pipeline *pipeline, gb_worker *worker, const gb_case *item,
                     gb_record *record) {
    const gb_step *at = &(gb_step){pipeline, worker, item, record};
    gb_destination *destination = pipeline->destination;
    /* A program is not run for nothing but a verdict that cannot be given. */
    if (!read_input(at) || (pipeline->program && !destination && !gb_step_prepare_reference(at)))
        return;
    bool reused = destination && gb_destination_reuse(destination, item, worker, record);
    if ((!reused || (pipeline->verify && !pipeline->program)) && !answer(at))
        return;
    if (pipeline->update)
        gb_step_update(at);
    else if ((!destination || reused || gb_step_write(at, gb_step_output(at))) && pipeline->verify)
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
    return (gb_job){pipeline,
                    open_worker,
                    gb_worker_free,
                    run_case,
                    pipeline->set,
                    pipeline->problem.type->memory_per_byte,
                    pipeline->verify || pipeline->update};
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
                                     : how->mode == GB_COMPARE_KATTIS                ? "kattis"
                                     : how->mode == GB_COMPARE_EXACT                 ? "exact"
                                     : by_lines || how->tokens.same_lines            ? "lines"
                                                                                     : "tokens",
                       .problem = pipeline->problem.name,
                       .has_tolerance = tolerant,
                       .tolerance = tolerant ? how->tokens.tolerance : 0};
}
