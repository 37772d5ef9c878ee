#include "batch/steps.h"

#include "base/clock.h"
#include "io/contents.h"

#include <stdlib.h>

bool gb_step_admit(const gb_case *item, gb_record *record) {
    if (item->fault)
        gb_record_set(record, item->absent ? GB_STATUS_MISSING : GB_STATUS_ERROR, "%s",
                      item->fault);
    else if (!item->input.path)
        gb_record_set(record, GB_STATUS_MISSING, "%s: this expected file has no input",
                      item->expected.label);
    return !item->fault && item->input.path;
}

bool gb_step_read(const gb_step *at) {
    uint64_t mark = gb_now_ns();
    gb_instance *instance = at->worker->instance;
    gb_source *source = at->worker->sources;
    gb_record *record = at->record;
    gb_error error;
    bool read = gb_source_open_file(source, &at->item->input, gb_input_mode(instance), &error);
    if (read) {
        read = instance->type->read(instance, source, &error);
        record->input_bytes = gb_source_stored_size(source);
        record->problem = instance->problem;
        if (instance->title_lines && instance->rows)
            gb_record_note(record, "skipped a title of %u line%s", instance->title_lines,
                           instance->title_lines == 1 ? "" : "s");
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

bool gb_step_solve(const gb_step *at, gb_phase phase) {
    uint64_t mark = gb_now_ns();
    gb_error error;
    bool solved = at->worker->instance->type->solve(at->worker->instance, &error);
    at->record->phase_ns[phase] += gb_lap_ns(&mark);
    return solved || gb_record_fail_input(at->record, &error, at->item->input.label);
}

bool gb_step_judge(gb_worker *worker, const gb_file *file, gb_role role, gb_record *record) {
    uint64_t mark = gb_now_ns();
    gb_error error;
    gb_verdict verdict;
    bool judged = gb_source_open_file(worker->sources, file, GB_SOURCE_TEXT, &error) &&
                  gb_worker_judge(worker, role, &verdict, &error);
    gb_source_close(worker->sources);
    record->phase_ns[GB_PHASE_CHECK] += gb_lap_ns(&mark);
    if (!judged)
        return gb_record_fail(record, &error, file->label);
    if (!verdict.right) {
        gb_error_locate(&verdict.reason, file->label);
        gb_record_set(record, GB_STATUS_WRONG, "%s", verdict.reason.message);
        free(record->diff);
        record->diff = verdict.diff;
    }
    return verdict.right;
}

static bool problem_decides(const gb_step *at) {
    const gb_comparison *how = &at->pipeline->comparison;
    return at->worker->instance->many_answers ? !how->asked_for : how->mode == GB_COMPARE_LINES;
}

/* For an output that differs. If the input is a case of one of our problems and the expected file
 * is right for it, then that problem's checker may accept the output, or else its grid shows where
 * the output is wrong. Any other input leaves the verdict as it is. */
static void consult_problem(const gb_step *at, const gb_file *expected, const gb_file *output) {
    gb_record opinion = {.name = at->record->name};
    const gb_step aside = {at->pipeline, at->worker, at->item, &opinion};
    const gb_instance *instance = at->worker->instance;
    bool is_ours = gb_step_read(&aside) && problem_decides(at) &&
                   gb_step_solve(&aside, GB_PHASE_CHECK) &&
                   gb_step_judge(at->worker, expected, GB_ROLE_EXPECTED, &opinion);
    if (is_ours
            ? !gb_step_judge(at->worker, output, GB_ROLE_OUTPUT, &opinion) || instance->many_answers
            : opinion.status == GB_STATUS_ERROR || opinion.status == GB_STATUS_SKIPPED)
        gb_record_take_verdict(at->record, &opinion);
    gb_record_reset(&opinion);
}

static void compare_texts(const gb_step *at, const gb_file *expected, const gb_file *output) {
    const gb_program_steps *program = at->pipeline->program;
    gb_worker *worker = at->worker;
    gb_text_difference difference;
    gb_error error;
    if (output == program->output(worker->runner) &&
        program->output_is(worker->runner, expected, worker->sources))
        return;
    if (!gb_compare_texts(worker->sources, expected, output, &at->pipeline->comparison, &difference,
                          &error)) {
        gb_record_fail(at->record, &error, NULL);
        /* Bytes that only start like UTF-16. */
        if (difference.actual_unreadable && error.kind == GB_ERROR_CONTENT)
            at->record->status = GB_STATUS_WRONG;
    } else if (difference.found) {
        gb_explain_difference(worker->sources, expected, output, &at->pipeline->comparison,
                              &difference, &error);
        gb_error_locate(&error, output->label);
        gb_record_set(at->record, GB_STATUS_WRONG, "%s", error.message);
    }
    if (at->pipeline->inputs_are_bytes && at->record->status == GB_STATUS_WRONG)
        consult_problem(at, expected, output);
}

static void ask_checker(const gb_step *at, const gb_file *expected, const gb_file *output) {
    const gb_instance *solved = at->pipeline->inputs_are_bytes ? NULL : at->worker->instance;
    gb_source *source = at->worker->sources;
    const gb_file_copy copies[] = {{source, &at->item->input, GB_SOURCE_BYTES},
                                   {source, output, GB_SOURCE_BYTES},
                                   {source, expected, GB_SOURCE_BYTES}};
    const gb_content files[] = {solved ? gb_input_content(solved) : gb_file_content(&copies[0]),
                                gb_file_content(&copies[1]),
                                expected->path ? gb_file_content(&copies[2])
                                : solved       ? gb_answer_content(solved)
                                               : gb_no_content()};
    at->pipeline->program->check(at->pipeline->program->context, at->worker, files, at->record);
}

bool gb_step_compare(const gb_step *at, const gb_file *expected, const gb_file *output) {
    const gb_pipeline *pipeline = at->pipeline;
    gb_worker *worker = at->worker;
    if (!pipeline->program->check && !pipeline->inputs_are_bytes && problem_decides(at))
        return gb_step_judge(worker, output, GB_ROLE_OUTPUT, at->record);
    uint64_t mark = gb_now_ns();
    gb_error error;
    if (pipeline->program->check)
        ask_checker(at, expected, output);
    else if (expected->path)
        compare_texts(at, expected, output);
    else if (gb_worker_spell(worker, gb_answer_content(worker->instance), &worker->text, &error))
        compare_texts(at, &(gb_file){.label = "answer", .memory = &worker->text}, output);
    else
        gb_record_fail(at->record, &error, NULL);
    if (at->record->status == GB_STATUS_SKIPPED)
        gb_record_reset(at->record);
    else
        at->record->phase_ns[GB_PHASE_CHECK] += gb_lap_ns(&mark);
    return at->record->status == GB_STATUS_OK;
}

const gb_file *gb_step_output(const gb_step *at) {
    return at->pipeline->program ? at->pipeline->program->output(at->worker->runner) : NULL;
}

bool gb_step_write(const gb_step *at, const gb_file *file) {
    const gb_file_copy output = {at->worker->sources, file, GB_SOURCE_STORED};
    return gb_destination_write(at->pipeline->destination, at->item, at->worker,
                                output.file ? gb_file_content(&output)
                                            : gb_answer_content(at->worker->instance),
                                at->record);
}

bool gb_step_miss_expected(const gb_step *at) {
    gb_record_set(at->record, GB_STATUS_MISSING, "%s: no expected file", at->item->input.label);
    if (at->item->own_output)
        gb_record_note(at->record,
                       "%s is gridbatch's own output; --update writes expected files, and deleting "
                       "the .gridbatch-* files in its output directory makes it one",
                       at->item->own_output);
    return false;
}

bool gb_step_prepare_reference(const gb_step *at) {
    const gb_file *expected = &at->item->expected;
    if (at->pipeline->inputs_are_bytes)
        return expected->path || (at->pipeline->program->check && !at->pipeline->needs_expected) ||
               gb_step_miss_expected(at);
    if (gb_step_solve(at, GB_PHASE_CHECK) &&
        (at->pipeline->update || !expected->path ||
         gb_step_judge(at->worker, expected, GB_ROLE_EXPECTED, at->record)))
        return true;
    if (at->record->status == GB_STATUS_WRONG)
        gb_record_set(at->record, GB_STATUS_ERROR, "the expected file is wrong");
    return false;
}
