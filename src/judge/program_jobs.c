#include "judge/program_jobs.h"

#include "batch/case_steps.h"
#include "judge/contents.h"
#include "judge/crowd.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct job_state {
    const gb_program_plan *plan;
    gb_crowd crowd;
    gb_cancel *found; /* by solution, if each stops at the sought status; else NULL */
} job_state;

/* One solution on one case. */
typedef struct attempt {
    const gb_program_plan *plan;
    gb_trial *trial;
    const gb_program *program;
    const gb_case *item;
} attempt;

static bool feed(const attempt *at, gb_record *record) {
    return gb_step_admit(at->item, record) &&
           gb_trial_feed(at->trial, &at->item->input, at->plan->problem, record);
}

/* Makes sure that there is something right to hold an output against. */
static bool prepare_verdict(const attempt *at, gb_record *record) {
    const gb_case *item = at->item;
    if (!at->plan->problem) {
        if (!item->expected.path && !at->plan->checker.program)
            gb_step_miss_expected(item, record);
        return record->status == GB_STATUS_OK;
    }
    /* Our own solving is part of checking: the solve phase is the program's. */
    gb_workspace *workspace = at->trial->workspace;
    uint64_t program_ns = record->phase_ns[GB_PHASE_SOLVE];
    record->phase_ns[GB_PHASE_SOLVE] = 0;
    if (!gb_step_solve(workspace, &item->input, record))
        return false;
    record->phase_ns[GB_PHASE_CHECK] += record->phase_ns[GB_PHASE_SOLVE];
    record->phase_ns[GB_PHASE_SOLVE] = program_ns;
    if (at->plan->update || !item->expected.path ||
        gb_step_judge(workspace, &item->expected, GB_ROLE_EXPECTED, record))
        return true;
    if (record->status == GB_STATUS_WRONG)
        gb_record_set(record, GB_STATUS_ERROR, "the expected file is wrong");
    return false;
}

static bool compare(const attempt *at, const gb_file *output, gb_record *record) {
    return gb_trial_compare(at->trial, at->item, at->plan->problem, &at->plan->comparison, output,
                            record);
}

static void judge_case(void *context, gb_record *record) {
    const attempt *at = context;
    const gb_program_plan *plan = at->plan;
    if (!feed(at, record) || !prepare_verdict(at, record) ||
        !gb_trial_run(at->trial, at->program, &plan->limits, record))
        return;
    if (plan->checker.program)
        gb_trial_check(at->trial, at->item, plan->problem, &plan->checker, record);
    else
        compare(at, gb_runner_output(at->trial->runner), record);
}

static bool write_output(const attempt *at, gb_record *record) {
    gb_trial *trial = at->trial;
    const gb_file_copy output = {&trial->second_source, gb_runner_output(trial->runner),
                                 GB_SOURCE_STORED};
    return gb_destination_write(at->plan->destination, at->item, &trial->workspace->sink,
                                gb_file_content(&output), record);
}

static void verify_kept_output(const attempt *at, gb_record *record) {
    char *path = gb_destination_output_path(at->plan->destination, at->item);
    if (path)
        compare(at, &(gb_file){path, path, NULL}, record);
    else
        gb_record_set(record, GB_STATUS_ERROR, "out of memory");
    free(path);
}

static void make_output(void *context, gb_record *record) {
    const attempt *at = context;
    const gb_program_plan *plan = at->plan;
    if (!feed(at, record))
        return;
    bool reused =
        gb_destination_reuse(plan->destination, at->item, &at->trial->second_source, record);
    if (!reused &&
        !(gb_trial_run(at->trial, at->program, &plan->limits, record) && write_output(at, record)))
        return;
    if (!plan->verify || !prepare_verdict(at, record))
        return;
    if (reused)
        verify_kept_output(at, record);
    else
        compare(at, gb_runner_output(at->trial->runner), record);
}

static bool is_damaged(gb_source *source, const char *path) {
    gb_error error;
    bool read = gb_source_open(source, path, GB_SOURCE_TEXT, &error);
    for (; read && !source->ended; read = gb_source_fill(source, 1, &error))
        source->next = source->end;
    return !read && error.kind == GB_ERROR_CONTENT;
}

/* False also on a failure, which the record then holds. */
static bool expected_is_outdated(const attempt *at, gb_record *record) {
    const gb_case *item = at->item;
    if (!item->expected.path)
        return true;
    gb_record verdict = {.name = record->name};
    gb_trial_compare(at->trial, item, NULL, &at->plan->comparison,
                     gb_runner_output(at->trial->runner), &verdict);
    gb_status status = verdict.status;
    if (status == GB_STATUS_ERROR && is_damaged(&at->trial->second_source, item->expected.path))
        status = GB_STATUS_WRONG;
    if (status == GB_STATUS_SKIPPED)
        gb_record_reset(record);
    else if (status == GB_STATUS_ERROR)
        gb_record_set(record, status, "%s", gb_record_message(&verdict));
    record->phase_ns[GB_PHASE_CHECK] += verdict.phase_ns[GB_PHASE_CHECK];
    gb_record_reset(&verdict);
    return status == GB_STATUS_WRONG;
}

static bool is_blank(gb_source *source, const char *path) {
    gb_error error;
    bool read = gb_source_open(source, path, GB_SOURCE_TEXT, &error);
    for (; read && gb_source_available(source); read = gb_source_fill(source, 1, &error))
        if (!isspace((unsigned char)*source->next++))
            return false;
    return read;
}

static void update_expected(void *context, gb_record *record) {
    const attempt *at = context;
    if (!feed(at, record) || !gb_trial_run(at->trial, at->program, &at->plan->limits, record))
        return;
    /* Where we know the answer, a wrong one never becomes the expected file. */
    if (at->plan->problem &&
        !(prepare_verdict(at, record) && compare(at, gb_runner_output(at->trial->runner), record)))
        return;
    if (!expected_is_outdated(at, record))
        return;
    /* A program that writes to a file of its own prints nothing, and would wipe every answer. */
    if (at->item->expected.path && !at->plan->force &&
        is_blank(&at->trial->second_source, gb_runner_output(at->trial->runner)->path))
        gb_record_set(record, GB_STATUS_ERROR,
                      "%s: not updated, for the program printed nothing; --force empties it",
                      at->item->expected.label);
    else
        write_output(at, record);
}

static const gb_case *case_of(const gb_program_plan *plan, size_t item) {
    return &plan->set->cases[item % plan->set->count];
}

static void run_item(void *context, void *worker, size_t item, gb_record *record) {
    job_state *state = context;
    const gb_program_plan *plan = state->plan;
    gb_cancel *found = state->found ? &state->found[record->solution] : NULL;
    if (gb_cancelled(found)) {
        gb_record_reset(record);
        return;
    }
    attempt at = {plan, worker, &plan->solutions->items[record->solution], case_of(plan, item)};
    gb_crowd_attempt(&state->crowd,
                     !plan->destination ? judge_case
                     : plan->update     ? update_expected
                                        : make_output,
                     &at, record);
    if (found && record->status == plan->sought)
        gb_cancel_raise(found);
}

static uint64_t weigh_item(void *context, size_t item) {
    return case_of(((const job_state *)context)->plan, item)->weight;
}

static const char *keep(gb_run *run, const char *text) {
    return gb_arena_copy(&run->arena, text, strlen(text));
}

static bool add_solutions(const gb_programs *programs, gb_run *run) {
    run->solutions = gb_arena_allocate(&run->arena, programs->count * sizeof *run->solutions);
    for (size_t i = 0; run->solutions && i < programs->count; i++) {
        const gb_program *program = &programs->items[i];
        gb_solution *solution = &run->solutions[i];
        if (!(solution->path = keep(run, program->path)) ||
            (program->status == GB_STATUS_COMPILE_ERROR &&
             !(solution->message = keep(run, program->message))))
            return false;
        run->solution_count++;
    }
    return run->solutions != NULL;
}

bool gb_run_programs(const gb_program_plan *plan, const gb_loop_options *options, gb_run *run,
                     gb_error *error) {
    run->limits = plan->limits;
    if (!add_solutions(plan->solutions, run))
        return gb_fail_memory(error);
    if (!gb_run_add_cases(run, plan->set, run->solution_count, error))
        return false;
    for (size_t i = 0; i < run->record_count; i++) {
        const gb_program *program = &plan->solutions->items[run->records[i].solution];
        if (program->status == GB_STATUS_COMPILE_ERROR)
            gb_record_set(&run->records[i], program->status, "%s does not compile", program->path);
        else if (program->status == GB_STATUS_ERROR)
            gb_record_set(&run->records[i], program->status, "%s", gb_program_failure(program));
    }
    job_state state = {.plan = plan};
    gb_loop_options loop = *options;
    if (loop.fail_fast && plan->sought != GB_STATUS_OK) {
        loop.fail_fast = false;
        if (!(state.found = calloc(plan->solutions->count, sizeof *state.found)))
            return gb_fail_memory(error);
    }
    gb_crowd_init(&state.crowd, loop.fail_fast);
    gb_job job = {&state, gb_open_trial, gb_close_trial, run_item, weigh_item};
    bool ran = gb_loop_run(&job, &loop, run, error);
    free(state.found);
    gb_crowd_destroy(&state.crowd);
    return ran;
}
