#include "judge/program_jobs.h"

#include "judge/ending.h"

#include <stdlib.h>
#include <string.h>

typedef struct job_state {
    const gb_program_plan *plan;
    const gb_pipeline *pipeline;
    gb_timeout_retry retry;
    gb_cancel *found; /* by solution, if each stops by itself; else NULL */
} job_state;

/* One solution on one case. */
typedef struct attempt {
    const gb_pipeline *pipeline;
    gb_worker *worker;
    const gb_case *item;
    bool verbose;
} attempt;

gb_worker *gb_program_worker_new(const gb_problem *problem, const gb_cancel *cancel,
                                 gb_error *error) {
    gb_worker *worker = gb_worker_new(problem, cancel, error);
    if (worker && (worker->runner = gb_runner_new(cancel, error)))
        return worker;
    gb_worker_free(worker);
    return NULL;
}

void gb_program_worker_free(void *worker) {
    gb_runner_free(((gb_worker *)worker)->runner);
    gb_worker_free(worker);
}

bool gb_run_program(gb_runner *runner, const gb_program *program, const gb_limits *limits,
                    gb_record *record) {
    gb_ending ending;
    gb_error error;
    gb_limits granted = *limits;
    granted.memory_bytes += program->runtime_bytes;
    if (!gb_runner_run(runner, &program->words, gb_program_grants(program), &granted,
                       GB_IN_EMPTY_DIRECTORY, &ending, &error))
        return gb_record_fail(record, &error, NULL);
    record->phase_ns[GB_PHASE_SOLVE] = ending.wall_ns;
    record->cpu_ns = ending.cpu_ns;
    record->peak_memory_bytes = ending.peak_memory_bytes;
    record->output_bytes = ending.output_bytes;
    *gb_runner_last_words(runner) = gb_ending_last_words(&ending);
    gb_phrase cause;
    gb_status status = gb_ending_status(&ending, limits, &cause);
    if (status != GB_STATUS_OK)
        gb_record_set(record, status, "%s", cause.text);
    return status == GB_STATUS_OK;
}

static void *open_worker(void *state, const gb_cancel *cancel, gb_error *error) {
    return gb_program_worker_new(&((const job_state *)state)->pipeline->problem, cancel, error);
}

static void make_attempt(void *context, gb_record *record) {
    const attempt *at = context;
    char *words = gb_runner_last_words(at->worker->runner)->text;
    *words = '\0';
    gb_pipeline_run(at->pipeline, at->worker, at->item, record);
    /* In Java and Python, a second thread's exception leaves the exit status 0. */
    if (record->status == GB_STATUS_WRONG && *words &&
        (at->verbose || strstr(words, "Exception in thread ") || strstr(words, "  File \"") ||
         strstr(words, GB_SANDBOX_HINT)))
        gb_record_note(record, "standard error: %s", words);
}

static void run_item(void *context, void *worker, size_t item, gb_record *record) {
    job_state *state = context;
    const gb_set *set = state->pipeline->set;
    gb_cancel *found = state->found ? &state->found[record->solution] : NULL;
    if (gb_cancelled(found)) {
        gb_record_reset(record);
        return;
    }
    gb_program_plan plan = *state->plan;
    gb_pipeline pipeline = *state->pipeline;
    gb_apply_case_rules(&plan, &pipeline, item % set->count);
    gb_timeout_retry_attempt(
        &state->retry, make_attempt,
        &(attempt){&pipeline, worker, &set->cases[item % set->count], state->plan->verbose},
        record);
    unsigned expected = state->plan->expected;
    if (found && (expected ? expected >> record->status & 1 : gb_status_failed(record->status)))
        gb_cancel_raise(found);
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

bool gb_run_programs(const gb_program_plan *plan, gb_driver *driver, gb_error *error) {
    gb_pipeline pipeline = gb_program_pipeline(plan, driver->pipeline);
    gb_run *run = &driver->run;
    run->limits = plan->limits;
    run->checks = gb_pipeline_checks(&pipeline);
    run->checks.expected = plan->expected;
    if (!add_solutions(plan->solutions, run))
        return gb_fail_memory(error);
    if (!gb_run_add_cases(run, driver->set, run->solution_count, error))
        return false;
    for (size_t i = 0; i < run->record_count; i++) {
        const gb_program *program = &plan->solutions->items[run->records[i].solution];
        run->records[i].decided =
            program->status != GB_STATUS_OK ||
            (plan->choice.takes &&
             !plan->choice.takes(plan->choice.context, program->path, run->records[i].name));
        if (program->status == GB_STATUS_COMPILE_ERROR)
            gb_record_set(&run->records[i], program->status, "%s does not compile", program->path);
        else if (program->status == GB_STATUS_ERROR)
            gb_record_set(&run->records[i], program->status, "%s", gb_program_failure(program));
    }
    job_state state = {.plan = plan, .pipeline = &pipeline};
    gb_loop_options loop = driver->loop;
    if (plan->fail_fast_each || (loop.fail_fast && plan->expected)) {
        loop.fail_fast &= !plan->expected;
        if (!(state.found = calloc(plan->solutions->count, sizeof *state.found)))
            return gb_fail_memory(error);
    }
    state.retry = (gb_timeout_retry){GB_TIMEOUT_RETRY, .fail_fast = loop.fail_fast};
    gb_job job = gb_pipeline_job(&pipeline);
    job.context = &state;
    job.open_worker = open_worker;
    job.close_worker = gb_program_worker_free;
    job.run = run_item;
    job.runs_programs = true;
    job.memory_per_weight += 2; /* a program's input and output are held in memory too */
    bool ran = gb_loop_run(&job, &loop, run, error);
    free(state.found);
    pthread_rwlock_destroy(&state.retry.gate);
    return ran;
}
