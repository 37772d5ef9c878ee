/* What a package makes of a finished run. */
#include "package/parts.h"

#include "base/numbers.h"
#include "base/text.h"
#include "judge/languages.h"
#include "judge/program.h"
#include "result/outcome.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* The time limit of a Kattis package that gives none. Submissions that must not time out bound it
 * from below, and those that must time out from above. */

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

bool gb_package_matches(const char *pattern, const char *name) {
    return strcmp(pattern, name) == 0 ||
           fnmatch(pattern, name, FNM_EXTMATCH | FNM_PATHNAME | FNM_LEADING_DIR) == 0;
}

const gb_promise *gb_next_promise(const gb_package *package, const char *submission, size_t *at) {
    const gb_promise *all = (const gb_promise *)(const void *)package->promises.data;
    while (*at < package->promises.size / sizeof *all)
        if (strcmp(all[(*at)++].submission, submission) == 0)
            return &all[*at - 1];
    return NULL;
}

bool gb_promise_covers(const gb_package *package, const gb_promise *promise,
                       const char *case_name) {
    return !promise->cases ||
           gb_package_matches(promise->cases, case_name + strlen(package->case_top));
}

static const char *group_of(gb_package *package, const char *name) {
    const gb_package_test *tests = (const gb_package_test *)(const void *)package->tests.data;
    for (size_t i = 0; i < package->tests.size / sizeof *tests; i++)
        if (strcmp(tests[i].name + strlen(package->case_top), name) == 0)
            return tests[i].group;
    const char *group = gb_has_prefix(name, "data/") ? name + strlen("data/") : "";
    const char *slash = package->is_polygon ? NULL : strrchr(group, '/');
    return slash ? gb_package_text(package, "%.*s", (int)(slash - group), group) : NULL;
}

void gb_package_name_groups(gb_package *package, const gb_set *set, gb_run *run) {
    for (size_t i = 0; i < run->record_count; i++)
        run->records[i].group =
            i < set->count ? group_of(package, gb_package_case_name(package, set, &set->cases[i]))
                           : run->records[i - set->count].group;
}

typedef struct submission_run {
    gb_run *run;
    const char *path;
    gb_record *first, *end;
} submission_run;

static void hold_to(gb_package *package, const gb_promise *promise, const submission_run *of) {
    unsigned seen = 0;
    bool is_complete = true;
    for (gb_record *record = of->first; record < of->end; record++) {
        if (!gb_promise_covers(package, promise, record->name))
            continue;
        unsigned status = 1U << record->status;
        is_complete &= (status & (GB_ANY_VERDICT | (promise->permitted & GB_CE))) != 0;
        record->promised &= (status & promise->permitted) != 0;
        if (status & GB_ANY_VERDICT & ~promise->permitted & ~seen)
            gb_run_add_reason(of->run, GB_REASON_FINDING,
                              "%s gets %s%s%s, on %s, which its promise does not allow", of->path,
                              gb_status_name(record->status), record->group ? " in group " : "",
                              record->group ? record->group : "", record->name);
        seen |= status;
    }
    if (!seen && promise->cases)
        gb_run_add_reason(of->run, GB_REASON_FINDING,
                          "%s promises something of group %s, which matches no case", of->path,
                          promise->group);
    /* A case without a verdict might have been the one, and fails the run by itself. */
    if (seen && is_complete && promise->required && !(seen & promise->required) &&
        !(promise->may_pass && seen == GB_AC))
        gb_run_add_reason(of->run, GB_REASON_FINDING,
                          "%s promises %s on some case%s%s, and gets none", of->path,
                          gb_statuses_text(promise->required).text,
                          promise->group ? " in group " : "", promise->group ? promise->group : "");
}

static void hold_submission(gb_package *package, const submission_run *of) {
    size_t at = 0;
    const gb_promise *promise = gb_next_promise(package, of->path, &at);
    if (!promise)
        gb_run_add_reason(of->run, GB_REASON_FINDING,
                          "%s promises no verdict: move it to a folder that the format knows, or "
                          "give it one in submissions.yaml or by @EXPECTED_RESULTS@",
                          of->path);
    for (gb_record *record = of->first; record < of->end; record++)
        record->promised = promise && 1U << record->status & (GB_REJECTED | GB_CE);
    for (; promise; promise = gb_next_promise(package, of->path, &at))
        hold_to(package, promise, of);
}

void gb_package_hold_to_promises(gb_package *package, gb_run *run) {
    run->checks.promises = true;
    for (size_t i = 0; i < run->solution_count; i++) {
        size_t cases = run->record_count / run->solution_count;
        hold_submission(package, &(submission_run){.run = run,
                                                   .path = run->solutions[i].path,
                                                   .first = run->records + i * cases,
                                                   .end = run->records + (i + 1) * cases});
    }
}

void gb_package_explain_timeouts(const gb_package *package, const gb_programs *solutions,
                                 gb_run *run) {
    for (gb_record *record = run->records; record < run->records + run->record_count; record++)
        if (package->lacks_pypy && record->status == GB_STATUS_TIMEOUT && !record->promised &&
            solutions->items[record->solution].language == gb_language_of(".py"))
            gb_record_note(record, "judges run Python with PyPy, which is much faster; gridbatch "
                                   "does too once pypy3 is on the PATH (apt install pypy3)");
}
