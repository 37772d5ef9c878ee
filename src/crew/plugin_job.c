#include "crew/crew.h"

typedef struct job_state {
    gb_program_plan plan;
    gb_pipeline pipeline;
    bool has_checker;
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

/* A checker program decides, else a comparison that was asked for, else the plug-in. */
static gb_pipeline with_tables(const gb_program_plan *plan, gb_pipeline pipeline) {
    if (plan->checker.program) {
        pipeline = gb_program_pipeline(plan, pipeline);
        pipeline.answering = &answers_for_checker;
    } else if (pipeline.comparison.asked_for) {
        pipeline.checking = &gb_compared_checks;
    }
    return pipeline;
}

static void *open_worker(void *context, const gb_cancel *cancel, gb_error *error) {
    const job_state *state = context;
    return (state->has_checker ? gb_program_worker_new : gb_worker_new)(&state->pipeline.problem,
                                                                        cancel, error);
}

static void run_item(void *context, void *worker, size_t item, gb_record *record) {
    job_state state = *(const job_state *)context;
    gb_apply_case_rules(&state.plan, &state.pipeline, item);
    const gb_pipeline pipeline = with_tables(&state.plan, state.pipeline);
    gb_pipeline_run(&pipeline, worker, &pipeline.set->cases[item], record);
}

bool gb_run_plugin(const gb_program_plan *plan, gb_driver *driver, gb_error *error) {
    if (!gb_driver_enter_to_solve(driver, error))
        return false;
    job_state state = {*plan, driver->pipeline, plan->checker.program};
    state.plan.inputs_are_bytes = true;
    for (size_t i = 0; plan->rules && i < driver->set->count; i++)
        state.has_checker |= plan->rules[i].checker && plan->rules[i].checker->program;
    gb_pipeline usual = with_tables(&state.plan, state.pipeline);
    driver->run.checks = gb_pipeline_checks(&usual);
    gb_job job = gb_pipeline_job(&usual);
    job.context = &state;
    job.open_worker = open_worker;
    job.close_worker = gb_program_worker_free;
    job.run = run_item;
    job.runs_programs = state.has_checker;
    return gb_driver_run_job(driver, job, error);
}
