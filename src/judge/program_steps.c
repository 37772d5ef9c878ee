/* The pipeline's tables for a program that answers, and for one that checks. */
#include "judge/program_jobs.h"

#include "base/clock.h"
#include "io/contents.h"

static const gb_program_plan *plan_of(const gb_step *at) {
    return at->pipeline->context;
}

static bool feed(gb_step *at, gb_content input) {
    uint64_t mark = gb_now_ns();
    gb_error error;
    bool fed = gb_runner_feed(at->worker->runner, &at->worker->sink, input, &error);
    at->record->phase_ns[GB_PHASE_READ] += gb_lap_ns(&mark);
    return fed || gb_record_fail_input(at->record, &error, NULL);
}

static bool feed_clean_case(gb_step *at) {
    return gb_step_read(at) && feed(at, gb_input_content(at->worker->instance));
}

static bool feed_bytes(gb_step *at) {
    gb_worker *worker = at->worker;
    const gb_file_copy bytes = {worker->sources, &at->item->input, GB_SOURCE_BYTES};
    if (!feed(at, gb_file_content(&bytes)))
        return false;
    at->record->input_bytes = worker->sources->stored_bytes;
    at->record->input_id = worker->sink.digest;
    return true;
}

static bool run_solution(gb_step *at) {
    const gb_program_plan *plan = plan_of(at);
    at->output = gb_runner_output(at->worker->runner);
    return gb_run_program(at->worker->runner, &plan->solutions->items[at->record->solution],
                          &plan->limits, at->record);
}

static bool output_is(const gb_step *at, const gb_file *file) {
    return gb_runner_output_is(at->worker->runner, file, at->worker->sources);
}

static const gb_answering answers_bytes = {
    .read = feed_bytes, .answer = run_solution, .answer_is = output_is, .any_bytes = true};
static const gb_answering answers_cases = {
    .read = feed_clean_case, .answer = run_solution, .answer_is = output_is, .any_bytes = true};

/* With a `solved` case, that gives the input, and the answer unless there is a file of it. */
static bool ask(gb_step *at, const gb_instance *solved, const gb_file *output,
                const gb_file *answer) {
    uint64_t mark = gb_now_ns();
    gb_source *source = at->worker->sources;
    const gb_file_copy copies[] = {{source, &at->item->input, GB_SOURCE_BYTES},
                                   {source, output, GB_SOURCE_BYTES},
                                   {source, answer, GB_SOURCE_BYTES}};
    const gb_content files[] = {solved ? gb_input_content(solved) : gb_file_content(&copies[0]),
                                gb_file_content(&copies[1]),
                                answer && answer->path ? gb_file_content(&copies[2])
                                : solved               ? gb_answer_content(solved)
                                                       : gb_no_content()};
    bool accepted = gb_ask_checker(&plan_of(at)->checker, at->worker, files, at->record);
    if (at->record->status == GB_STATUS_SKIPPED)
        gb_record_reset(at->record);
    else
        at->record->phase_ns[GB_PHASE_CHECK] += gb_lap_ns(&mark);
    return accepted;
}

static bool prepare_bytes(gb_step *at) {
    return !plan_of(at)->needs_expected || gb_step_needs_expected(at);
}

static bool ask_about_bytes(gb_step *at, const gb_file *output) {
    return ask(at, NULL, output, &at->item->expected);
}

static bool ask_about_case(gb_step *at, const gb_file *output) {
    return ask(at, at->worker->instance, output, &at->item->expected);
}

/* A checker that rejects an answer even as the reference would reject the file that it becomes. */
static bool vet_bytes(gb_step *at) {
    return gb_step_keep_output(at) &&
           gb_step_passed_own_check(at, ask(at, NULL, at->output, at->output));
}

static bool vet_case(gb_step *at) {
    return gb_step_keep_output(at) && gb_step_prepare_reference(at) &&
           ask(at, at->worker->instance, at->output, NULL);
}

/* The program is the jury, and the file is on trial. */
static bool ask_about_expected(gb_step *at) {
    return ask(at, NULL, &at->item->expected, at->output);
}

static const gb_checking checks_bytes = {.name = "checker",
                                         .prepare = prepare_bytes,
                                         .check = gb_step_check_output,
                                         .judge_output = ask_about_bytes,
                                         .vet_answer = vet_bytes,
                                         .judge_expected = ask_about_expected};
static const gb_checking checks_cases = {.name = "checker",
                                         .prepare = gb_step_prepare_reference,
                                         .check = gb_step_check_output,
                                         .judge_output = ask_about_case,
                                         .vet_answer = vet_case,
                                         .judge_expected = ask_about_expected};

gb_pipeline gb_program_pipeline(const gb_program_plan *plan, gb_pipeline pipeline) {
    bool bytes = plan->inputs_are_bytes;
    pipeline.context = plan;
    pipeline.answering = bytes ? &answers_bytes : &answers_cases;
    pipeline.checking = plan->checker.program ? (bytes ? &checks_bytes : &checks_cases)
                                              : (bytes ? &gb_text_checks : &gb_reference_checks);
    return pipeline;
}

void gb_apply_case_rules(gb_program_plan *plan, gb_pipeline *pipeline, size_t index) {
    pipeline->context = plan;
    if (!plan->rules || !plan->rules[index].checker)
        return;
    pipeline->comparison = plan->rules[index].comparison;
    plan->checker = *plan->rules[index].checker;
    plan->checker.arguments = plan->rules[index].arguments;
    plan->needs_expected = true;
}
