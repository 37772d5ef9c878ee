#include "report/study/history.h"

#include "base/numbers.h"
#include "result/outcome.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Times this close are never told apart, however steady the history. */
static const double least_case_ns = 50e3, least_group_ns = 100e3;

typedef struct usual {
    double median, noise;
} usual;

/* Three standard deviations, told from the median deviation so that one bad night does not count.
 * However wild the history, half the median is no noise. Overwrites the values. */
static usual usual_of(double *values, size_t count) {
    double median = gb_quantile(values, count, 0.5);
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - median);
    return (usual){median, count < GB_LEAST_FOR_SPREAD
                               ? 0
                               : fmin(3 * 1.4826 * gb_quantile(values, count, 0.5), median / 2)};
}

static const gb_run *last_run(const gb_history *history) {
    return &history->runs[history->count - 1].run;
}

enum {
    SAME_THREADS = 1,
    SAME_WORK = 2
};

static int likeness_of(const gb_history *history, size_t run) {
    const gb_run *its = &history->runs[run].run, *last = last_run(history);
    return SAME_THREADS * (its->machine.threads == last->machine.threads) +
           SAME_WORK * (its->repeat == last->repeat && gb_run_reuses(its) == gb_run_reuses(last));
}

/* Of a run that judged programs, theirs counts too. */
static double peak_memory(const gb_run *run) {
    uint64_t peak = run->peak_memory_bytes;
    for (size_t i = 0; run->solution_count && i < run->record_count; i++)
        peak = GB_MAX(peak, run->records[i].peak_memory_bytes);
    return (double)peak;
}

double gb_history_measure(const gb_history *history, size_t run, gb_measure measure) {
    const gb_run *its = &history->runs[run].run;
    const double values[] = {(double)its->wall_ns, history->statistics[run].cases_per_second,
                             history->statistics[run].cells_per_second};
    return measure == GB_MEMORY ? peak_memory(its) : values[measure];
}

/* Runs that are less like the last stand in only if there is nothing better. */
static bool is_peer(const gb_history *history, size_t run) {
    return likeness_of(history, run) == history->likeness;
}

static void weigh_summaries(gb_history *history, double *values) {
    for (size_t run = 0; run + 1 < history->count; run++)
        history->likeness = GB_MAX(history->likeness, likeness_of(history, run));
    history->same_threads = history->likeness & SAME_THREADS;
    history->cases_comparable = history->same_threads || last_run(history)->solution_count;
    for (gb_measure measure = 0; measure < GB_MEASURE_COUNT; measure++) {
        history->peers = 0;
        for (size_t run = 0; run + 1 < history->count; run++)
            if (is_peer(history, run)) {
                values[history->peers++] = gb_history_measure(history, run, measure);
                history->last_peer = run;
            }
        usual found = usual_of(values, history->peers);
        gb_shift *shift = &history->shifts[measure];
        *shift = (gb_shift){found.median, gb_history_measure(history, history->count - 1, measure),
                            found.noise, shift->limit};
    }
}

/* What each earlier run says of each of the last run's cases. */
typedef struct past {
    double
        *times; /* case by case, run by run: as a share of the last run's, or 0 if there is none */
    size_t *failing_since;
    bool *streak_ended;
} past;

static bool recall(const gb_history *history, size_t run, past *known, gb_error *error) {
    const gb_run *last = last_run(history);
    gb_changes changes;
    bool counts = is_peer(history, run);
    bool matched = gb_match_runs(&history->runs[run].run, last, &changes, error);
    for (const gb_match *pair = changes.pairs; matched && pair < changes.pairs + changes.pair_count;
         pair++) {
        if (!pair->after)
            continue;
        size_t item = (size_t)(pair->after - last->records);
        if (pair->timed && counts)
            known->times[item * history->count + run] = (double)pair->old_ns / (double)pair->new_ns;
        if (pair->before && pair->before->status == GB_STATUS_SKIPPED)
            continue;
        known->streak_ended[item] |= !pair->before || !gb_status_failed(pair->before->status);
        if (!known->streak_ended[item])
            known->failing_since[item] = run + 1;
    }
    gb_changes_free(&changes);
    return matched;
}

static const double *times_of(const gb_history *history, const past *known, const gb_match *pair) {
    return known->times + (size_t)(pair->after - last_run(history)->records) * history->count;
}

static usual usual_time(const gb_history *history, const past *known, const gb_match *pair,
                        double *values) {
    size_t count = 0;
    for (size_t run = 0; run + 1 < history->count; run++)
        if (times_of(history, known, pair)[run] > 0)
            values[count++] = times_of(history, known, pair)[run] * (double)pair->new_ns;
    return usual_of(values, count);
}

/* A group's noise is that of its totals, since a slow night slows all its cases. */
static void weigh_group(gb_history *history, const past *known, size_t index, double *values) {
    gb_changes *changes = &history->changes;
    size_t count = 0;
    for (size_t run = 0; run + 1 < history->count; run++) {
        double then = 0, usually = 0;
        for (const gb_match *pair = changes->pairs; pair < changes->pairs + changes->pair_count;
             pair++)
            if (pair->timed && pair->group == index && times_of(history, known, pair)[run] > 0) {
                then += times_of(history, known, pair)[run] * (double)pair->new_ns;
                usually += (double)pair->old_ns;
            }
        if (usually > 0)
            values[count++] = then / usually;
    }
    gb_speed_group *group = &changes->groups[index];
    usual share = usual_of(values, count);
    group->old_ns *= share.median;
    if (count >= GB_LEAST_FOR_SPREAD)
        group->real = fabs(group->new_ns - group->old_ns) >
                      fmax(share.noise / share.median * group->old_ns, least_group_ns);
}

static bool weigh_trend(gb_history *history, const past *known, double *values, gb_error *error) {
    gb_changes *changes = &history->changes;
    gb_match *end = changes->pairs + changes->pair_count;
    for (gb_match *pair = changes->pairs; pair < end; pair++) {
        if (!pair->after)
            continue;
        size_t since = known->failing_since[pair->after - last_run(history)->records];
        pair->failing_since = (since ? since : history->count) - 1;
        if (!pair->new_ns)
            pair->new_ns =
                last_run(history)->solution_count ? pair->after->cpu_ns : pair->after->total_ns;
        pair->old_ns = (uint64_t)llround(usual_time(history, known, pair, values).median);
        pair->timed = pair->old_ns != 0;
    }
    if (!gb_weigh_speeds(changes, error))
        return false;
    for (gb_match *pair = changes->pairs; history->peers >= GB_LEAST_FOR_SPREAD && pair < end;
         pair++)
        if (pair->timed) {
            double change = (double)pair->new_ns - (double)pair->old_ns;
            double noise = fmax(usual_time(history, known, pair, values).noise,
                                fmax(GB_DRIFT * (double)pair->old_ns, least_case_ns));
            pair->beyond_noise_ns = fabs(change) > noise ? change - copysign(noise, change) : 0;
        }
    for (size_t i = 0; i < changes->group_count; i++)
        weigh_group(history, known, i, values);
    return true;
}

static bool weigh_cases(gb_history *history, double *values, gb_error *error) {
    const gb_run *last = last_run(history);
    if (!gb_match_runs(&history->runs[history->count - 2].run, last, &history->changes, error))
        return false;
    if (history->count == 2)
        return gb_weigh_speeds(&history->changes, error);
    size_t cases = last->record_count + 1;
    past known = {calloc(cases, history->count * sizeof(double)), calloc(cases, sizeof(size_t)),
                  calloc(cases, sizeof(bool))};
    bool fine = (known.times && known.failing_since && known.streak_ended) || gb_fail_memory(error);
    for (size_t run = history->count - 1; fine && run-- > 0;)
        fine = recall(history, run, &known, error);
    fine = fine && weigh_trend(history, &known, values, error);
    free(known.times);
    free(known.failing_since);
    free(known.streak_ended);
    return fine;
}

static bool check_gate(gb_history *history, gb_measure measure, const char *name, gb_error *error) {
    const gb_shift *shift = &history->shifts[measure];
    if (shift->limit >= 0 && (shift->before <= 0 || shift->after <= 0))
        return gb_fail(error, GB_ERROR_CONTENT, "the reports give no %s to compare", name);
    if (gb_shift_fails(shift))
        gb_run_add_reason(&history->study.run, GB_REASON_FINDING,
                          "The %s grew by %.0f%%, and the limit is %g%%", name,
                          100 * (shift->after / shift->before - 1), shift->limit);
    return true;
}

static bool conclude(gb_history *history, gb_error *error) {
    gb_study *study = &history->study;
    const gb_changes *changes = &history->changes;
    size_t failing = changes->counts[GB_NEWLY_FAILS], gone = changes->counts[GB_GONE], slow = 0;
    for (size_t i = 0; i < changes->group_count; i++)
        slow += gb_too_slow(&changes->groups[i], history->fail_slower);
    if (failing)
        gb_run_add_reason(&study->run, GB_REASON_FINDING, "%zu %s", failing,
                          failing == 1 ? "case newly fails" : "cases newly fail");
    if (gone)
        gb_run_add_reason(&study->run, GB_REASON_FINDING, "%zu %s gone", gone,
                          gone == 1 ? "case is" : "cases are");
    if (slow)
        gb_run_add_reason(&study->run, GB_REASON_FINDING, "%zu %s too slow", slow,
                          slow == 1 ? "problem is" : "problems are");
    if (!check_gate(history, GB_WALL, "wall time", error) ||
        !check_gate(history, GB_MEMORY, "peak memory", error))
        return false;
    const gb_shift *wall = &history->shifts[GB_WALL];
    size_t still = history->statistics[history->count - 1].tally.failed;
    char *text = study->headline;
    if (study->run.outcome.reasons)
        snprintf(text, sizeof study->headline, "%s", study->run.outcome.reasons->message);
    else
        snprintf(text, sizeof study->headline, "No case newly fails%s",
                 still                                     ? ", but some still do"
                 : gb_run_is_unverified(last_run(history)) ? ", but none was verified"
                                                           : "");
    if (!study->run.outcome.reasons && wall->before > 0)
        snprintf(text + strlen(text), sizeof study->headline - strlen(text),
                 "; the wall time is %.2fx what it was", wall->after / wall->before);
    return true;
}

bool gb_history_weigh(gb_history *history, gb_error *error) {
    double *values = gb_allocate(history->count, sizeof *values, error);
    bool fine = values && (history->statistics =
                               gb_allocate(history->count, sizeof *history->statistics, error));
    for (size_t run = 0; fine && run < history->count; run++)
        fine = gb_run_statistics(&history->runs[run].run, &history->statistics[run], error);
    if (fine)
        weigh_summaries(history, values);
    fine = fine && weigh_cases(history, values, error) && conclude(history, error);
    free(values);
    return fine;
}

void gb_history_free(gb_history *history) {
    free(history->statistics);
    gb_document_free(&history->doubts);
    gb_changes_free(&history->changes);
    gb_study_free(&history->study);
}
