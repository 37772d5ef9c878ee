#include "crew/crew.h"

typedef struct job_state {
    gb_program_plan plan;
    gb_pipeline pipeline;
} job_state;

/* To the checker, the answer is a program's output. */
static bool answer_for_checker(gb_step *at) {
    if (!gb_step_solve(at, GB_PHASE_SOLVE))
        return false;
    gb_error error;
    at->kept = (gb_file){
        .path = "answer", .label = "answer", .never_gzip = true, .memory = &at->kept_bytes};
    at->output = &at->kept;
    gb_crew_stop_clock();
    return gb_worker_spell(at->worker, gb_answer_content(at->worker->instance), &at->kept_bytes,
                           &error) ||
           gb_record_fail(at->record, &error, NULL);
}

static const gb_answering answers_for_checker = {.read = gb_step_read,
                                                 .answer = answer_for_checker};

static void *open_worker(void *context, const gb_cancel *cancel, gb_error *error) {
    const job_state *state = context;
    return (state->plan.checker.program ? gb_program_worker_new
                                        : gb_worker_new)(&state->pipeline.problem, cancel, error);
}

static void run_item(void *context, void *worker, size_t item, gb_record *record) {
    job_state state = *(const job_state *)context;
    state.pipeline.context = &state.plan;
    if (state.plan.rules) {
        state.pipeline.comparison = state.plan.rules[item].comparison;
        state.plan.checker.arguments = state.plan.rules[item].arguments;
    }
    gb_pipeline_run(&state.pipeline, worker, &state.pipeline.set->cases[item], record);
}

bool gb_run_plugin(const gb_program_plan *plan, gb_driver *driver, gb_error *error) {
    job_state state = {.plan = *plan, .pipeline = driver->pipeline};
    state.plan.inputs_are_bytes = true;
    state.pipeline.checking = &gb_compared_checks;
    if (plan->checker.program) {
        state.pipeline = gb_program_pipeline(&state.plan, state.pipeline);
        state.pipeline.answering = &answers_for_checker;
    }
    driver->run.checks = gb_pipeline_checks(&state.pipeline);
    gb_job job = gb_pipeline_job(&state.pipeline);
    job.context = &state;
    job.open_worker = open_worker;
    job.close_worker = gb_program_worker_free;
    job.run = run_item;
    job.runs_programs = plan->checker.program != NULL;
    return gb_driver_enter_to_solve(driver, error) && gb_driver_run_job(driver, job, error);
}
