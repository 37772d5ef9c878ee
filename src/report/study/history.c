/* Which runs count, and whether the last of them passes. */
#include "report/study/history.h"

#include "base/numbers.h"
#include "base/text.h"
#include "report/figures.h"
#include "result/outcome.h"

#include <stdlib.h>
#include <string.h>

const char *gb_measure_name(gb_measure measure) {
    static const char *const names[GB_MEASURE_COUNT] = {[GB_WALL] = "wall time",
                                                        [GB_CPU] = "CPU time",
                                                        [GB_MEMORY] = "peak memory",
                                                        [GB_PROBLEM_TIME] = "time by problem"};
    return names[measure];
}

/* A report that lost even its start time is older only if both its place and its name say so. */
static bool may_be_last(const gb_history *history, size_t index, bool by_time) {
    const gb_stored_run *damaged = &history->runs[index];
    bool dated = by_time && *damaged->run.started;
    if (!dated && index + 1 == history->count)
        return true;
    for (const gb_stored_run *other = history->runs;
         by_time && other < history->runs + history->count; other++) {
        int order = dated ? strcmp(other->run.started, damaged->run.started)
                          : gb_natural_order(other->path, damaged->path);
        if (order > 0 || (order == 0 && other > damaged))
            return false;
    }
    return by_time;
}

/* The damaged go first. */
static bool belongs_after(const gb_stored_run *one, const gb_stored_run *other, bool by_time) {
    if (one->damage || other->damage)
        return !one->damage;
    return by_time && strcmp(one->run.started, other->run.started) > 0;
}

static bool is_same_run(const gb_run *one, const gb_run *other) {
    bool same = strcmp(one->started, other->started) == 0 && one->wall_ns == other->wall_ns &&
                one->cpu_ns == other->cpu_ns && one->record_count == other->record_count &&
                strcmp(one->label ? one->label : "", other->label ? other->label : "") == 0;
    for (size_t i = 0; same && i < one->record_count; i++)
        same = one->records[i].status == other->records[i].status &&
               one->records[i].total_ns == other->records[i].total_ns;
    return same;
}

static bool arrange_runs(gb_history *history, gb_error *error) {
    gb_stored_run *runs = history->runs;
    bool by_time = history->count > 2 && !history->keep_order;
    for (size_t i = 0; i < history->count; i++) {
        if (runs[i].damage && may_be_last(history, i, by_time))
            return gb_fail(error, GB_ERROR_CONTENT, "%s", runs[i].damage);
        if (by_time && !runs[i].damage && !*runs[i].run.started)
            return gb_fail(error, GB_ERROR_CONTENT,
                           "%s: it has no start time; give the reports oldest first, with "
                           "--keep-order",
                           runs[i].path);
    }
    /* By insertion, so that runs of the same second stay as they were given. */
    for (size_t i = 1; i < history->count; i++) {
        gb_stored_run taken = runs[i];
        size_t place = i;
        for (; place && belongs_after(&runs[place - 1], &taken, by_time); place--)
            runs[place] = runs[place - 1];
        runs[place] = taken;
    }
    for (; history->runs->damage; history->runs++, history->count--) {
        if (history->count == 1)
            return gb_fail(error, GB_ERROR_CONTENT, "%s", history->runs->damage);
        gb_document_say(&history->study.document, GB_BLOCK_WARNING, "left out: %s",
                        history->runs->damage);
    }
    /* Held against its own copy, such as a latest.json, a run would have no news. */
    while (by_time && history->count > 1 &&
           is_same_run(&history->runs[history->count - 2].run, gb_last_run(history)))
        history->count--;
    history->left_out = (size_t)(history->runs - runs);
    history->lost = history->count == 1 && history->left_out;
    return true;
}

static bool skip_to_since(gb_history *history, gb_error *error) {
    for (size_t i = 0; i < history->count; i++)
        if (strcmp(history->since, gb_run_title(&history->runs[i])) == 0 ||
            strcmp(history->since, history->runs[i].path) == 0) {
            history->runs += i;
            history->count -= i;
            return true;
        }
    return gb_fail(error, GB_ERROR_USAGE, "--since: no report has the label or the name '%s'",
                   history->since);
}

static void fail_for_cases(gb_study *study, size_t count, const char *of_one, const char *of_many) {
    if (count)
        gb_study_fail(study, "%zu %s", count, count == 1 ? of_one : of_many);
}

/* Promises, --expect and shards concern a run as a whole, and it has its own word on them. */
static void carry_reasons(gb_history *history) {
    const gb_run *last = gb_last_run(history);
    if (!gb_run_reason_count(last))
        return;
    gb_study_say(&history->study, "%s",
                 last->checks.promises && gb_run_find_reason(last, GB_REASON_FINDING)
                     ? "a promise is broken"
                     : "the last run did not pass");
    for (const gb_reason *reason = last->outcome.reasons; reason; reason = reason->next)
        gb_run_add_reason(&history->study.run, GB_REASON_FINDING, "%s", reason->message);
    history->study.run.outcome.lost_reason |= last->outcome.lost_reason;
}

/* 0 for nothing, 1 for its inputs, 2 for its answers. */
static int depth_of_checks(const gb_run *run) {
    return strcmp(run->command, "validate") == 0                            ? 1
           : strcmp(run->command, "list") == 0 || gb_run_is_unverified(run) ? 0
                                                                            : 2;
}

static void gate_checks(gb_history *history) {
    int deepest = history->previous ? depth_of_checks(history->previous) : 0;
    for (size_t run = 0; run < history->count; run++)
        deepest = GB_MAX(deepest, depth_of_checks(&history->runs[run].run));
    if (depth_of_checks(gb_last_run(history)) < deepest)
        gb_study_fail(&history->study, "the last run checked no %s, but an earlier one did",
                      deepest == 1 ? "input" : "answer");
}

static size_t count_figures(const gb_history *history, gb_measure measure, gb_judgement least,
                            gb_judgement most) {
    size_t count = 0;
    for (const gb_tracked *each = history->figures; each < history->figures + history->figure_count;
         each++)
        count += each->measure == measure && each->gauge.judgement >= least &&
                 each->gauge.judgement <= most;
    return count;
}

const char *gb_history_idle_gate(const gb_history *history, gb_measure measure) {
    if (history->limits[measure] < 0 || (history->count == 1 && !history->lost))
        return NULL;
    if (gb_history_obstacle(history, measure))
        return gb_history_obstacle(history, measure);
    if (count_figures(history, measure, GB_BETTER, GB_OVER_LIMIT))
        return NULL;
    return measure == GB_PROBLEM_TIME ? "no case is ok and timed on the same input as before"
           : gb_run_measure(gb_last_run(history), measure) > 0
               ? "no earlier run has this figure and any of the cases"
               : "the last report does not give it";
}

static void gate_measure(gb_history *history, gb_measure measure) {
    gb_study *study = &history->study;
    const char *idle = gb_history_idle_gate(history, measure);
    size_t over = count_figures(history, measure, GB_OVER_LIMIT, GB_OVER_LIMIT);
    if (idle) {
        gb_study_say(study, "the %s has no baseline", gb_measure_name(measure));
        gb_run_add_reason(&study->run, GB_REASON_FINDING,
                          "The gate on %s has nothing to compare: %s", gb_measure_name(measure),
                          idle);
    } else if (measure == GB_PROBLEM_TIME) {
        fail_for_cases(study, over, "problem is too slow", "problems are too slow");
    } else if (over) {
        const gb_gauge *gauge = &history->figures[measure].gauge;
        gb_study_fail(study, "the %s grew by %.0f%%, and the limit is %g%%",
                      gb_measure_name(measure), 100 * (gauge->now / gauge->level - 1),
                      gauge->limit);
    }
}

/* What fails no gate is still no good news. */
static void tell_the_rest(gb_history *history) {
    gb_study *study = &history->study;
    const gb_run *last = gb_last_run(history);
    bool passes = !gb_run_reason_count(&study->run);
    if (passes)
        gb_study_say(study, "%s",
                     history->count > 1 ? "no case newly fails" : "there is no history yet");
    size_t said = strlen(study->headline);
    size_t failing = gb_run_failures(last) - history->changes.counts[GB_NEWLY_FAILS];
    if (failing)
        gb_study_say(study, "%zu case%s %sfail%s", failing, gb_plural(failing),
                     history->previous ? "still " : "", failing == 1 ? "s" : "");
    size_t skipped = history->statistics[history->count - 1].tally.by_status[GB_STATUS_SKIPPED];
    if (failing && skipped)
        gb_study_say(study, "%zu %s skipped", skipped, skipped == 1 ? "is" : "are");
    if (passes && gb_run_is_unverified(last))
        gb_study_say(study, "none was verified");
    for (gb_measure measure = 0; measure < GB_PROBLEM_TIME; measure++) {
        const gb_gauge *gauge = &history->figures[measure].gauge;
        if ((gauge->judgement == GB_WORSE || gauge->judgement == GB_EXCUSED) &&
            !gb_history_idle_gate(history, measure))
            gb_study_say(study, "the %s is %.2fx its baseline", gb_measure_name(measure),
                         gauge->now / gauge->level);
    }
    size_t slower = count_figures(history, GB_PROBLEM_TIME, GB_WORSE, GB_EXCUSED);
    if (slower)
        gb_study_say(study, "%zu %s slower", slower, slower == 1 ? "problem is" : "problems are");
    /* In both cases the run that is judged may not be the one that was meant. */
    if (history->left_out)
        gb_study_say(study, "%zu damaged report%s left out", history->left_out,
                     history->left_out == 1 ? " is" : "s are");
    if (history->previous && strcmp(history->previous->started, last->started) > 0)
        gb_study_say(study, "the older run was judged");
    study->doubtful = history->count == 1 || strlen(study->headline) > said;
    gb_judgement wall = history->figures[GB_WALL].gauge.judgement;
    if (passes && (wall == GB_STEADY || wall == GB_BETTER))
        gb_study_say(study, "the wall time is %s",
                     wall == GB_STEADY ? "steady" : "below its baseline");
}

static void conclude(gb_history *history) {
    const size_t *counts = history->changes.counts;
    carry_reasons(history);
    fail_for_cases(&history->study, counts[GB_NEWLY_FAILS], "case newly fails", "cases newly fail");
    fail_for_cases(&history->study, counts[GB_GONE], "case is gone", "cases are gone");
    gate_checks(history);
    for (gb_measure measure = 0; measure < GB_MEASURE_COUNT; measure++)
        gate_measure(history, measure);
    tell_the_rest(history);
}

bool gb_history_weigh(gb_history *history, gb_error *error) {
    if (!arrange_runs(history, error))
        return false;
    history->previous = history->count > 1 ? &history->runs[history->count - 2].run : NULL;
    const gb_run *last = gb_last_run(history), nothing = {0};
    /* A first night has no news. Where the history is lost, no failure can be shown to be old. */
    const gb_run *before = history->count > 1 ? history->previous : history->lost ? &nothing : last;
    if ((history->since && !skip_to_since(history, error)) ||
        !gb_match_runs(before, last, &history->changes, error) ||
        !(history->statistics = gb_allocate(history->count, sizeof(gb_statistics), error)))
        return false;
    for (size_t run = 0; run < history->count; run++)
        if (!gb_run_statistics(&history->runs[run].run, &history->statistics[run], error))
            return false;
    if (!gb_history_track(history, error))
        return false;
    conclude(history);
    gb_history_warn(history);
    return gb_history_describe(history, error);
}

void gb_history_free(gb_history *history) {
    free(history->statistics);
    free(history->figures);
    free(history->pasts);
    gb_buffer_free(&history->vanished);
    gb_changes_free(&history->changes);
    gb_study_free(&history->study);
}
