#include "batch/pipeline.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "io/contents.h"
#include "problem/several.h"

static void note_title(gb_record *record, const gb_instance *instance) {
    if (instance->title_lines && instance->rows)
        gb_record_note(record, "skipped a title of %u line%s", instance->title_lines,
                       instance->title_lines == 1 ? "" : "s");
}

bool gb_step_read(gb_step *at) {
    uint64_t mark = gb_now_ns();
    gb_instance *instance = at->worker->instance;
    gb_source *source = at->worker->sources;
    gb_record *record = at->record;
    gb_error error;
    bool read = gb_source_open_file(source, &at->item->input, gb_input_mode(instance), &error);
    if (read) {
        instance->origin = &at->item->input;
        read = instance->type->read(instance, source, &error);
        record->input_bytes = gb_source_stored_size(source);
        record->problem = instance->problem;
        note_title(record, instance);
    }
    if (read) {
        record->rows = instance->rows;
        record->cols = instance->cols;
        record->input_id = instance->type->input_id(instance);
    }
    gb_source_close(source);
    record->phase_ns[GB_PHASE_READ] += gb_lap_ns(&mark);
    return read || gb_record_fail_input(record, &error, at->item->input.label);
}

bool gb_step_solve(gb_step *at, gb_phase phase) {
    uint64_t mark = gb_now_ns();
    gb_instance *instance = at->worker->instance;
    gb_error error;
    bool solved = instance->type->solve(instance, &error);
    /* A plug-in that reads its own input has only now come to its grids. */
    if (!at->record->rows) {
        at->record->rows = instance->rows;
        at->record->cols = instance->cols;
        note_title(at->record, instance);
    }
    at->record->phase_ns[phase] += gb_lap_ns(&mark);
    return solved || gb_record_fail_input(at->record, &error, at->item->input.label);
}

static bool solve(gb_step *at) {
    return gb_step_solve(at, GB_PHASE_SOLVE);
}

const gb_answering gb_problem_answers = {.read = gb_step_read, .answer = solve};

bool gb_step_keep_output(gb_step *at) {
    if (at->output == &at->kept)
        return true;
    gb_source *source = at->worker->sources;
    gb_error error;
    if (!gb_source_open_file(source, at->output, GB_SOURCE_STORED, &error) ||
        !gb_read_rest(source, &at->kept_bytes, &error))
        return gb_record_fail(at->record, &error, at->output->label);
    at->kept = *at->output;
    at->kept.memory = &at->kept_bytes;
    at->output = &at->kept;
    return true;
}

bool gb_step_write(gb_step *at) {
    const gb_file_copy output = {at->worker->sources, at->output, GB_SOURCE_STORED};
    return gb_destination_write(at->pipeline->destination, at->item, at->worker,
                                output.file ? gb_file_content(&output)
                                            : gb_answer_content(at->worker->instance),
                                at->record);
}

/* Nothing is run for a verdict that cannot be given. */
static bool only_check(gb_step *at) {
    const gb_pipeline *pipeline = at->pipeline;
    return pipeline->checking->prepare(at) && pipeline->answering->answer(at) &&
           (!pipeline->verify || pipeline->checking->check(at));
}

static bool write_and_check(gb_step *at) {
    const gb_pipeline *pipeline = at->pipeline;
    if (!gb_destination_reuse(pipeline->destination, at->item, at->worker, at->record) &&
        !(pipeline->answering->answer(at) && gb_step_write(at)))
        return false;
    return !pipeline->verify || (pipeline->checking->prepare(at) && pipeline->checking->check(at));
}

static bool find_problem(gb_step *at) {
    gb_error error;
    return gb_worker_turn_to(at->worker, &at->pipeline->problem, at->item->name, &error) ||
           gb_record_fail(at->record, &error, NULL);
}

void gb_pipeline_run(const gb_pipeline *pipeline, gb_worker *worker, const gb_case *item,
                     gb_record *record) {
    gb_step at = {.pipeline = pipeline, .worker = worker, .item = item, .record = record};
    if (gb_record_admit(record, item) && find_problem(&at) && pipeline->answering->read(&at))
        (pipeline->update        ? gb_step_update
         : pipeline->destination ? write_and_check
                                 : only_check)(&at);
    gb_error left_for_the_end;
    if (pipeline->destination && gb_status_failed(record->status))
        gb_destination_mark(pipeline->destination, item, record, &left_for_the_end);
    worker->instance->origin = NULL;
    gb_buffer_free(&at.kept_bytes);
}

static void *open_worker(void *pipeline, const gb_cancel *cancel, gb_error *error) {
    return gb_worker_new(&((const gb_pipeline *)pipeline)->problem, cancel, error);
}

static void run_case(void *context, void *worker, size_t index, gb_record *record) {
    const gb_pipeline *pipeline = context;
    gb_pipeline_run(pipeline, worker, &pipeline->set->cases[index], record);
}

gb_job gb_pipeline_job(gb_pipeline *pipeline) {
    return (gb_job){.context = pipeline,
                    .open_worker = open_worker,
                    .close_worker = gb_worker_free,
                    .run = run_case,
                    .set = pipeline->set,
                    .memory_per_weight = pipeline->problem.type->memory_per_byte,
                    .reads_expected = pipeline->verify || pipeline->update,
                    .writes_expected = pipeline->update};
}

static const char *name_comparison(const gb_pipeline *pipeline) {
    const gb_comparison *how = &pipeline->comparison;
    bool by_lines = how->mode == GB_COMPARE_LINES;
    bool by_problem = by_lines && !how->asked_for && pipeline->checking == &gb_reference_checks;
    return pipeline->checking->name             ? pipeline->checking->name
           : by_problem                         ? "problem"
           : how->mode == GB_COMPARE_KATTIS     ? "kattis"
           : how->mode == GB_COMPARE_EXACT      ? "exact"
           : by_lines || how->tokens.same_lines ? "lines"
                                                : "tokens";
}

double gb_tolerance_of(const gb_comparison *how) {
    if (how->mode == GB_COMPARE_KATTIS && how->kattis.has_tolerance)
        return GB_MAX(how->kattis.absolute, how->kattis.relative);
    return how->mode == GB_COMPARE_TOKENS ? how->tokens.tolerance : -1;
}

gb_checks gb_pipeline_checks(const gb_pipeline *pipeline) {
    double tolerance = gb_tolerance_of(&pipeline->comparison);
    return (gb_checks){.stated = true,
                       .answers = pipeline->verify,
                       .update = pipeline->update,
                       .outputs = pipeline->outputs,
                       .comparison = pipeline->verify ? name_comparison(pipeline) : NULL,
                       .problem = pipeline->problem.name,
                       .has_tolerance = tolerance >= 0,
                       .tolerance = GB_MAX(tolerance, 0)};
}
