/* The time limit of a Kattis package that gives none. Submissions that must not time out bound it
 * from below, and those that must time out from above. */
#include "package/parts.h"

#include "base/numbers.h"
#include "judge/program.h"
#include "result/outcome.h"

#include <math.h>

/* For the submissions from which the limit is worked out. */
static const uint64_t generous_ns = UINT64_C(60000000000);

/* A run beside the real one. Nothing of it is shown or stored. */
static bool run_aside(const gb_program_plan *plan, const gb_driver *real, gb_set *set, gb_run *run,
                      gb_error *error) {
    gb_driver aside = {.set = set, .pipeline = real->pipeline, .loop = real->loop};
    aside.loop.fail_fast = false;
    aside.loop.on_progress = NULL;
    bool ran = !plan->solutions->count || gb_run_programs(plan, &aside, error);
    *run = aside.run;
    return ran;
}

/* On that case, or on any if it is NULL. */
static bool bounds_from_below(const void *package, const char *submission, const char *name) {
    const gb_promise *promise;
    for (size_t at = 0; (promise = gb_next_promise(package, submission, &at));)
        if (promise->is_lower_bound && (!name || gb_promise_covers(package, promise, name)))
            return true;
    return false;
}

bool gb_package_work_out_time_limit(gb_package *package, gb_program_plan *plan,
                                    const gb_driver *driver, gb_error *error) {
    if (driver->set->count < driver->set->found_count)
        return gb_fail(error, GB_ERROR_USAGE,
                       "the package's time limit is worked out from all its cases; to judge only "
                       "some, give -t");
    gb_set *set = package->whole ? package->whole : driver->set;
    gb_case_rules *rules =
        plan->rules ? gb_arena_allocate(&package->arena, set->selected_count * sizeof *rules)
                    : NULL;
    if (plan->rules &&
        !(rules ? gb_package_set_rules(package, set, NULL, rules, error) : gb_fail_memory(error)))
        return false;
    gb_programs fast = {.interpreters = plan->solutions->interpreters,
                        .sandbox = plan->solutions->sandbox};
    gb_program_plan trial = {.rules = rules,
                             .solutions = &fast,
                             .limits = plan->limits,
                             .checker = plan->checker,
                             .inputs_are_bytes = plan->inputs_are_bytes,
                             .needs_expected = plan->needs_expected,
                             .choice = {bounds_from_below, package}};
    trial.limits.time_ns = generous_ns;
    const gb_submission *submission;
    bool fine = true;
    for (size_t i = 0; fine && (submission = gb_submission_at(package, i)); i++)
        fine = !bounds_from_below(package, submission->name, NULL) ||
               gb_package_add_submission(package, submission, &fast, error);
    gb_run run = {0};
    fine =
        fine &&
        gb_programs_build(&fast, &trial.limits, driver->loop.threads, driver->loop.cancel, error) &&
        gb_package_wrap(package, &fast, true, error) && run_aside(&trial, driver, set, &run, error);
    uint64_t slowest_ns = 0;
    for (size_t i = 0; i < run.record_count; i++)
        if (run.records[i].status != GB_STATUS_TIMEOUT)
            slowest_ns = GB_MAX(slowest_ns, run.records[i].cpu_ns);
    double steps = (double)slowest_ns / 1e9 * package->time_factor / package->time_step;
    plan->limits.time_ns = (uint64_t)llround(1e9 * package->time_step * fmax(1, ceil(steps)));
    package->time_source = "the submissions' times";
    package->time_is_worked_out = true;
    gb_run_free(&run);
    gb_programs_free(&fast);
    return fine && (slowest_ns || gb_cancelled(driver->loop.cancel) ||
                    gb_fail(error, GB_ERROR_USAGE,
                            "the package gives no time limit, and no accepted submission can be "
                            "run to work it out; give -t"));
}

typedef struct promised_cases {
    const gb_package *package;
    const gb_promise *promise;
} promised_cases;

static bool is_promised(const void *context, const char *submission, const char *name) {
    (void)submission;
    const promised_cases *cases = context;
    return gb_promise_covers(cases->package, cases->promise, name);
}

/* Runs it again with the margin added, up to its first timeout. */
static bool check_margin(const promised_cases *cases, gb_program *submission,
                         const gb_program_plan *plan, gb_driver *driver, gb_error *error) {
    gb_program_plan trial = {.rules = plan->rules,
                             .solutions = &(gb_programs){.items = submission, .count = 1},
                             .limits = plan->limits,
                             .inputs_are_bytes = plan->inputs_are_bytes,
                             .needs_expected = plan->needs_expected,
                             .checker = plan->checker,
                             .expected = GB_TLE,
                             .fail_fast_each = true,
                             .choice = {is_promised, cases}};
    trial.limits.time_ns = (uint64_t)((double)plan->limits.time_ns * cases->package->time_margin);
    gb_run run;
    bool ran = run_aside(&trial, driver, driver->set, &run, error);
    if (ran && !gb_run_meets_expectation(&run, 0) && !gb_cancelled(driver->loop.cancel))
        gb_run_add_reason(&driver->run, GB_REASON_FINDING,
                          "no time limit fits: the fast submissions need %g s, and %s must then "
                          "take more than %g s, but does not",
                          (double)plan->limits.time_ns / 1e9, submission->path,
                          (double)trial.limits.time_ns / 1e9);
    gb_run_free(&run);
    return ran;
}

bool gb_package_check_time_margin(const gb_package *package, const gb_program_plan *plan,
                                  gb_driver *driver, gb_error *error) {
    const gb_promise *promise;
    /* A broken promise is reason enough. */
    if (!package->time_is_worked_out || gb_run_reason_count(&driver->run))
        return true;
    for (size_t i = 0; i < plan->solutions->count; i++) {
        gb_program *submission = &plan->solutions->items[i];
        for (size_t at = 0; (promise = gb_next_promise(package, submission->path, &at));)
            if (promise->is_upper_bound && submission->status == GB_STATUS_OK &&
                !check_margin(&(promised_cases){package, promise}, submission, plan, driver, error))
                return false;
    }
    return true;
}
