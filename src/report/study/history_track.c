/* Following the last run's figures and cases through the earlier runs. */
#include "report/study/history.h"

#include "base/numbers.h"
#include "result/outcome.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A gate needs the two greatest. Without the others a run serves only if there is none better. */
enum {
    SAME_CPU = 1,
    SAME_COMMAND = 2,
    SAME_THREADS = 4,
    SAME_WORK = 8
};

/* How long the system may hold up a case that is timed once. */
static const double longest_stall_ns = 25e6;

typedef struct tracker {
    gb_history *history;
    const gb_run *last;
    size_t *figure_of; /* by record: the index of its problem's figure, or 0 if it is not timed */
    double *times;     /* record by record, run by run; 0 where there is none to compare */
    double *scratch;   /* by run */
} tracker;

static unsigned likeness_of(const gb_run *run, const gb_run *last) {
    bool same_work = run->repeat == last->repeat && gb_run_reuses(run) == gb_run_reuses(last) &&
                     !run->solution_count == !last->solution_count;
    bool same_command = strcmp(run->command, last->command) == 0 &&
                        gb_run_is_unverified(run) == gb_run_is_unverified(last);
    return SAME_WORK * same_work + SAME_THREADS * (run->machine.threads == last->machine.threads) +
           SAME_COMMAND * same_command +
           SAME_CPU * (strcmp(run->machine.cpu, last->machine.cpu) == 0);
}

const char *gb_history_obstacle(const gb_history *history, gb_measure measure) {
    /* Threads slow each other, but hardly add to a judged program's CPU time. */
    bool any_threads = measure == GB_PROBLEM_TIME && gb_last_run(history)->solution_count;
    if (!history->peers)
        return "no earlier report could be read";
    if (!(history->likeness & SAME_WORK))
        return "every earlier run differs in --repeat, --resume or in judging programs";
    if (!(history->likeness & SAME_THREADS) && !any_threads)
        return "no earlier run of this kind had as many threads";
    return NULL;
}

/* Other work on the machine only ever adds time, so the least of several timings is the surest. */
static double time_of(const gb_run *run, const gb_record *record) {
    if (record->status != GB_STATUS_OK || !gb_record_timed(record))
        return 0;
    return (double)(run->solution_count                 ? record->cpu_ns
                    : run->repeat > 1 && record->min_ns ? record->min_ns
                                                        : record->total_ns);
}

static double *times_of(const tracker *self, size_t record) {
    return self->times + record * self->history->count;
}

static bool same_text(const char *one, const char *other) {
    return strcmp(one ? one : "", other ? other : "") == 0;
}

/* Gives each timed record its problem's figure. A solution's records lie together. */
static bool list_figures(tracker *self) {
    const gb_run *last = self->last;
    gb_history *history = self->history;
    gb_buffer list = {0};
    for (gb_measure measure = 0; measure < GB_PROBLEM_TIME; measure++)
        gb_buffer_append(&list, &(gb_tracked){.measure = measure}, sizeof(gb_tracked));
    for (size_t i = 0; i < last->record_count && !list.failed; i++) {
        const gb_record *record = &last->records[i];
        if ((history->pasts[i].new_ns = time_of(last, record)) <= 0)
            continue;
        const gb_tracked *known = (const gb_tracked *)(void *)list.data;
        gb_tracked own = {
            .measure = GB_PROBLEM_TIME,
            .problem = record->problem,
            .solution = last->solution_count > 1 ? last->solutions[record->solution].path : NULL};
        size_t count = list.size / sizeof own, index = count - 1;
        while (index >= GB_PROBLEM_TIME && !(known[index].solution == own.solution &&
                                             same_text(known[index].problem, own.problem)))
            index--;
        self->figure_of[i] = index >= GB_PROBLEM_TIME ? index : count;
        if (index < GB_PROBLEM_TIME)
            gb_buffer_append(&list, &own, sizeof own);
    }
    history->figures = (gb_tracked *)(void *)list.data;
    history->figure_count = list.size / sizeof(gb_tracked);
    for (gb_tracked *each = history->figures; each < history->figures + history->figure_count;
         each++) {
        each->gauge = (gb_gauge){
            .values = gb_arena_allocate(&history->study.run.arena, history->count * sizeof(double)),
            .count = history->count,
            .limit =
                gb_history_obstacle(history, each->measure) ? -1 : history->limits[each->measure]};
        list.failed |= !each->gauge.values;
    }
    return !list.failed;
}

static void note_verdict(gb_past *past, size_t index, const gb_run *run, const gb_record *record) {
    if (record->status == GB_STATUS_SKIPPED)
        return;
    bool fails = gb_record_fails_run(run, record);
    past->flips += past->verdicts++ && fails != past->failing;
    if (fails && !past->failing)
        past->failing_since = index;
    if (fails) {
        past->failures++;
        past->last_failure = index;
    }
    past->failing = fails;
}

static void note_pair(tracker *self, size_t index, const gb_match *pair, bool timed) {
    gb_history *history = self->history;
    const gb_run *run = &history->runs[index].run;
    if (!pair->after) {
        gb_vanished gone = {.name = pair->name, .solution = pair->solution, .last_seen = index};
        gb_buffer_append(&history->vanished, &gone, sizeof gone);
        return;
    }
    size_t record = (size_t)(pair->after - self->last->records);
    gb_past *past = &history->pasts[record];
    if (pair->before)
        note_verdict(past, index, run, pair->before);
    if (!pair->before && past->verdicts) {
        past->absences++;
        past->last_absence = index;
    }
    if (timed && pair->before && pair->before->input_id == pair->after->input_id)
        times_of(self, record)[index] = time_of(run, pair->before);
}

static bool recall(tracker *self, size_t index, gb_error *error) {
    gb_history *history = self->history;
    const gb_run *run = &history->runs[index].run;
    bool is_peer = likeness_of(run, self->last) == history->likeness;
    bool timed = is_peer && !gb_history_obstacle(history, GB_PROBLEM_TIME);
    double values[GB_PROBLEM_TIME] = {0};
    gb_changes changes;
    bool fine =
        gb_match_runs(run, self->last, &changes, error) &&
        (!is_peer || gb_rescale(run, self->last, &changes, values, &history->rescaled, error));
    for (gb_measure measure = 0; measure < GB_PROBLEM_TIME; measure++)
        history->figures[measure].gauge.values[index] = values[measure];
    for (size_t i = 0; fine && i < changes.pair_count; i++)
        note_pair(self, index, &changes.pairs[i], timed);
    gb_changes_free(&changes);
    return fine && (!history->vanished.failed || gb_fail_memory(error));
}

/* A run that timed only some of the cases is taken to have had the same pace on the rest. */
static void sum_problem(const tracker *self, size_t index) {
    gb_tracked *figure = &self->history->figures[index];
    double *then = figure->gauge.values, *now = self->scratch, total = 0;
    size_t earlier = self->history->count - 1;
    memset(now, 0, earlier * sizeof *now);
    for (size_t i = 0; i < self->last->record_count; i++) {
        bool compared = false;
        for (size_t run = 0; self->figure_of[i] == index && run < earlier; run++)
            if (times_of(self, i)[run] > 0) {
                then[run] += times_of(self, i)[run];
                now[run] += self->history->pasts[i].new_ns;
                compared = true;
            }
        figure->cases += compared;
        total += compared ? self->history->pasts[i].new_ns : 0;
    }
    for (size_t run = 0; run < earlier; run++)
        then[run] *= now[run] > 0 ? total / now[run] : 0;
    then[earlier] = total;
}

static bool has_moved(const gb_run *last, const gb_past *past) {
    double noise = 0.2 * fmin(past->old_ns, past->new_ns) + (last->repeat > 1 ? 50e3 : 1e6);
    return past->old_ns > 0 && fabs(past->new_ns - past->old_ns) > noise;
}

/* On a shared machine, noise is mostly a stall that hits one case. So a problem is excused if it
 * keeps its limit without the case that grew most, unless that case was slow the run before too. */
static void weigh_cases(const tracker *self, size_t index) {
    gb_tracked *figure = &self->history->figures[index];
    gb_gauge *gauge = &figure->gauge;
    gb_past worst = {0};
    double worst_before_ns = 0;
    for (size_t i = 0; i < self->last->record_count; i++) {
        if (self->figure_of[i] != index)
            continue;
        gb_past *past = &self->history->pasts[i];
        past->old_ns = gb_gauge_level_of(gauge, times_of(self, i));
        past->moved = has_moved(self->last, past);
        if (past->old_ns > 0 && past->new_ns - past->old_ns > worst.new_ns - worst.old_ns) {
            worst = *past;
            worst_before_ns = times_of(self, i)[self->history->last_peer];
        }
    }
    bool may_be_stall = self->last->repeat < 2 && figure->cases > 2 &&
                        worst.new_ns - worst.old_ns <= longest_stall_ns &&
                        worst_before_ns < (worst.old_ns + worst.new_ns) / 2;
    if (gauge->judgement == GB_OVER_LIMIT && may_be_stall &&
        !gb_gauge_exceeds(gauge, gauge->level - worst.old_ns, gauge->now - worst.new_ns))
        gauge->judgement = GB_EXCUSED;
}

static void choose_peers(gb_history *history) {
    for (size_t run = 0; run + 1 < history->count; run++) {
        unsigned likeness = likeness_of(&history->runs[run].run, gb_last_run(history));
        if (likeness < history->likeness)
            continue;
        history->peers = likeness > history->likeness ? 1 : history->peers + 1;
        history->likeness = likeness;
        history->last_peer = run;
    }
}

static void judge_figures(const tracker *self) {
    gb_history *history = self->history;
    for (size_t i = 0; i < history->figure_count; i++) {
        gb_tracked *figure = &history->figures[i];
        if (figure->measure == GB_PROBLEM_TIME)
            sum_problem(self, i);
        else
            figure->gauge.values[history->count - 1] = gb_run_measure(self->last, figure->measure);
        gb_gauge_judge(&figure->gauge, self->scratch);
        if (figure->measure == GB_PROBLEM_TIME)
            weigh_cases(self, i);
    }
}

bool gb_history_track(gb_history *history, gb_error *error) {
    const gb_run *last = gb_last_run(history);
    size_t records = last->record_count + 1;
    tracker self = {.history = history,
                    .last = last,
                    .figure_of = calloc(records, sizeof(size_t)),
                    .times = calloc(records, history->count * sizeof(double)),
                    .scratch = calloc(history->count, sizeof(double))};
    history->pasts = calloc(records, sizeof(gb_past));
    choose_peers(history);
    bool fine =
        (self.figure_of && self.times && self.scratch && history->pasts && list_figures(&self)) ||
        gb_fail_memory(error);
    for (size_t run = 0; fine && run + 1 < history->count; run++)
        fine = recall(&self, run, error);
    for (size_t i = 0; fine && i < last->record_count; i++)
        note_verdict(&history->pasts[i], history->count - 1, last, &last->records[i]);
    if (fine)
        judge_figures(&self);
    free(self.figure_of);
    free(self.times);
    free(self.scratch);
    return fine;
}
