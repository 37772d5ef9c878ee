/* A history as people read it. A table's verdict follows its name, to be in view on a phone. */
#include "report/study/history.h"

#include "base/numbers.h"
#include "base/text.h"
#include "report/figures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_amount(gb_document *document, gb_measure measure, double value) {
    uint64_t whole = (uint64_t)fmin(value, 0x1p63);
    gb_document_cell(document, "%s", (measure == GB_MEMORY ? gb_size : gb_duration)(whole).text);
}

static void add_move(gb_document *document, gb_measure measure, double before, double after) {
    gb_document_cell(document, "%.2fx", after / before);
    add_amount(document, measure, before);
    add_amount(document, measure, after);
}

static void add_name(gb_document *document, const char *name, const char *solution) {
    if (solution)
        gb_document_cell(document, "%s (%s)", name, solution);
    else
        gb_document_cell(document, "%s", name);
}

/* Judged programs are often of no problem that we know. */
static void add_tracked(gb_document *document, const gb_tracked *figure) {
    if (figure->solution && !figure->problem)
        add_name(document, figure->solution, NULL);
    else
        add_name(document, gb_tracked_name(figure), figure->solution);
}

static void add_title(gb_history *history, size_t run) {
    gb_document_cell(&history->study.document, "%s", gb_run_title(&history->runs[run]));
}

const char *gb_tracked_name(const gb_tracked *figure) {
    return figure->measure != GB_PROBLEM_TIME ? gb_measure_name(figure->measure)
           : figure->problem                  ? figure->problem
                                              : "any problem";
}

static const char *word_for(gb_measure measure, gb_judgement judgement) {
    static const char *const words[] = {
        [GB_NO_BASELINE] = "", [GB_BETTER] = "faster",       [GB_STEADY] = "within noise",
        [GB_WORSE] = "slower", [GB_EXCUSED] = "maybe noise", [GB_OVER_LIMIT] = "too slow"};
    static const char *const of_memory[GB_COUNT(words)] = {
        [GB_BETTER] = "less", [GB_WORSE] = "more", [GB_OVER_LIMIT] = "too much"};
    return measure == GB_MEMORY && of_memory[judgement] ? of_memory[judgement] : words[judgement];
}

static void add_figure(gb_history *history, const gb_tracked *figure) {
    gb_document *document = &history->study.document;
    const gb_gauge *gauge = &figure->gauge;
    if (gauge->judgement == GB_NO_BASELINE)
        return;
    add_tracked(document, figure);
    gb_document_cell(document, "%s", word_for(figure->measure, gauge->judgement));
    add_move(document, figure->measure, gauge->level, gauge->now);
    if (figure->measure == GB_PROBLEM_TIME)
        gb_document_cell(document, "%zu", figure->cases);
    gb_buffer titles = {0};
    for (size_t i = 0; i < gauge->baseline_count; i++)
        gb_buffer_printf(&titles, "%s%s", i ? ", " : "",
                         gb_run_title(&history->runs[gauge->baseline[i]]));
    gb_document_cell(document, "%s", titles.size ? titles.data : "");
    document->failed |= titles.failed;
    gb_buffer_free(&titles);
}

static void add_whole_run(gb_history *history) {
    static const char *const headings[] = {" Figure", " Change",        ">Ratio", ">Baseline",
                                           ">Now",    "=Baseline runs", NULL};
    gb_document *document = &history->study.document;
    gb_document_table(document, "The whole run", headings, false);
    for (gb_measure measure = 0; measure < GB_PROBLEM_TIME; measure++)
        add_figure(history, &history->figures[measure]);
    const gb_gauge *wall = &history->figures[GB_WALL].gauge;
    unsigned before = history->runs[history->last_peer].run.machine.threads,
             now = gb_last_run(history)->machine.threads;
    if (before != now && wall->now > 0 && wall->values[history->last_peer] > 0)
        gb_document_say(document, GB_BLOCK_TEXT, "From %u to %u thread%s, the speed-up is %.2fx.%s",
                        before, now, gb_plural(now), wall->values[history->last_peer] / wall->now,
                        gb_history_obstacle(history, GB_PROBLEM_TIME)
                            ? " Per-case times are not comparable, since threads slow each other."
                            : "");
    if (history->peers + 1 < history->count)
        gb_document_say(document, GB_BLOCK_TEXT,
                        "Of the earlier runs, %zu differ from the last in CPU, command or options, "
                        "and give no times.",
                        history->count - 1 - history->peers);
    if (history->rescaled)
        gb_document_say(document, GB_BLOCK_TEXT,
                        "The figures of runs with other cases are scaled to the last run's cases.");
}

static void add_problems(gb_history *history) {
    static const char *const headings[] = {"=Problem", " Change", ">Ratio",         ">Baseline",
                                           ">Now",     ">Cases",  "=Baseline runs", NULL};
    gb_document_table(&history->study.document, "Time by problem, on unchanged inputs", headings,
                      false);
    /* Those that fail come first, for a table that is cut short. */
    for (int failing = 1; failing >= 0; failing--)
        for (size_t i = GB_PROBLEM_TIME; i < history->figure_count; i++)
            if ((history->figures[i].gauge.judgement == GB_OVER_LIMIT) == failing)
                add_figure(history, &history->figures[i]);
}

static void add_counts(gb_document *document, const gb_changes *changes) {
    gb_buffer line = {0};
    gb_buffer_printf(&line, "Verdicts: %zu unchanged", changes->counts[GB_UNCHANGED]);
    for (gb_change change = GB_UNCHANGED + 1; change < GB_CHANGE_COUNT; change++)
        if (changes->counts[change])
            gb_buffer_printf(&line, ", %zu %s", changes->counts[change], gb_change_name(change));
    if (changes->renamed)
        gb_buffer_printf(&line, "; %zu renamed", changes->renamed);
    if (changes->changed_inputs)
        gb_buffer_printf(&line, "; %zu changed input%s not timed", changes->changed_inputs,
                         gb_plural(changes->changed_inputs));
    if (!(document->failed |= line.failed))
        gb_document_say(document, GB_BLOCK_TEXT, "%s", line.data);
    gb_buffer_free(&line);
}

static void add_changes(gb_document *document, const gb_changes *changes) {
    static const char *const headings[] = {"=Case", " Change", " Before", " Now", "=Cause", NULL};
    gb_document_table(document, "Changed verdicts", headings, false);
    for (gb_change change = GB_UNCHANGED + 1; change < GB_CHANGE_COUNT; change++)
        for (const gb_match *pair = changes->pairs; pair < changes->pairs + changes->pair_count;
             pair++) {
            if (pair->change != change)
                continue;
            add_name(document, pair->name, pair->solution);
            gb_document_cell(document, "%s", gb_change_name(change));
            gb_document_cell(document, "%s",
                             pair->before ? gb_status_name(pair->before->status) : "absent");
            gb_document_cell(document, "%s%s",
                             pair->after ? gb_status_name(pair->after->status) : "removed",
                             pair->input_changed ? ", on a changed input" : "");
            gb_document_cell(document, "%s", pair->after ? gb_record_message(pair->after) : "");
        }
}

static void add_failing(gb_history *history) {
    static const char *const headings[] = {"=Case", " Status", "=Failing since", NULL};
    gb_document *document = &history->study.document;
    const gb_changes *changes = &history->changes;
    gb_document_table(document, history->previous ? "Still failing" : "Failing cases", headings,
                      false);
    for (const gb_match *pair = changes->pairs; pair < changes->pairs + changes->pair_count;
         pair++) {
        if (!pair->fails || pair->change == GB_NEWLY_FAILS)
            continue;
        add_name(document, pair->name, pair->solution);
        gb_document_cell(document, "%s", gb_status_name(pair->after->status));
        add_title(history, gb_past_of(history, pair->after)->failing_since);
    }
}

static int order_cases(const gb_vanished *one, const gb_vanished *other) {
    int order = strcmp(one->solution ? one->solution : "", other->solution ? other->solution : "");
    return order ? order : gb_natural_order(one->name, other->name);
}

static int order_vanished(const void *left, const void *right) {
    const gb_vanished *one = left, *other = right;
    int order = order_cases(one, other);
    return order ? order : GB_ORDER(one->last_seen, other->last_seen);
}

/* Those that the run before the last still had are among the changed verdicts. */
static void add_vanished(gb_history *history) {
    gb_document *document = &history->study.document;
    gb_vanished *cases = (gb_vanished *)(void *)history->vanished.data;
    size_t count = history->vanished.size / sizeof *cases;
    if (count)
        qsort(cases, count, sizeof *cases, order_vanished);
    for (size_t i = 0; i < count; i++) {
        size_t missed = history->count - 1 - cases[i].last_seen;
        if (missed < 2 || (i + 1 < count && order_cases(&cases[i], &cases[i + 1]) == 0))
            continue;
        add_name(document, cases[i].name, cases[i].solution);
        gb_document_cell(document, "vanished");
        gb_document_cell(document, "absent from %zu runs", missed);
        gb_document_cell(document, "since %s",
                         gb_run_title(&history->runs[cases[i].last_seen + 1]));
    }
}

static void add_unsteady(gb_history *history) {
    static const char *const headings[] = {"=Case", " Trouble", " How often", "=When", NULL};
    gb_document *document = &history->study.document;
    const gb_changes *changes = &history->changes;
    gb_document_table(document, "On the way", headings, false);
    for (const gb_match *pair = changes->pairs; pair < changes->pairs + changes->pair_count;
         pair++) {
        const gb_past *past = pair->after ? gb_past_of(history, pair->after) : &(gb_past){0};
        bool flaky = past->flips > 1;
        if (!flaky && !past->absences)
            continue;
        add_name(document, pair->name, pair->solution);
        gb_document_cell(document, "%s", flaky ? "flaky" : "came back");
        if (flaky)
            gb_document_cell(document, "failed in %zu of %zu runs", past->failures, past->verdicts);
        else
            gb_document_cell(document, "absent from %zu run%s", past->absences,
                             gb_plural(past->absences));
        gb_document_cell(
            document, "last in %s",
            gb_run_title(&history->runs[flaky ? past->last_failure : past->last_absence]));
    }
    add_vanished(history);
}

static void add_chart(gb_history *history, const char *title, gb_measure measure) {
    gb_document *document = &history->study.document;
    const gb_gauge *gauge = &history->figures[measure].gauge;
    if (gauge->judgement == GB_NO_BASELINE)
        return;
    gb_document_chart(document, title, measure == GB_MEMORY ? "bytes" : "ns", gauge->level,
                      gauge->limit < 0 ? 0 : gauge->level * (1 + gauge->limit / 100));
    gb_level_step step = {0};
    gb_gauge_next_step(gauge, &step);
    for (size_t run = 0; run < history->count; run++) {
        bool steps = run && run == step.run;
        if (gauge->values[run] > 0)
            gb_document_point(document,
                              (gb_point){.series = title,
                                         .label = gb_run_title(&history->runs[run]),
                                         .x = (double)run + 1,
                                         .y = gauge->values[run],
                                         .step = steps ? step.after / step.before : 0,
                                         .failed = gb_run_failures(&history->runs[run].run) > 0});
        if (steps)
            gb_gauge_next_step(gauge, &step);
    }
}

static void add_steps(gb_history *history) {
    static const char *const headings[] = {"=Figure", " Change", "=From run", ">Ratio",
                                           ">Before", ">After",  " Started",  NULL};
    gb_document *document = &history->study.document;
    gb_document_table(document, "Steps", headings, false);
    for (const gb_tracked *each = history->figures; each < history->figures + history->figure_count;
         each++)
        for (gb_level_step step = {0}; gb_gauge_next_step(&each->gauge, &step);) {
            const char *started = history->runs[step.run].run.started;
            add_tracked(document, each);
            gb_document_cell(
                document, "%s",
                word_for(each->measure, step.after > step.before ? GB_WORSE : GB_BETTER));
            add_title(history, step.run);
            add_move(document, each->measure, step.before, step.after);
            gb_document_cell(document, "%.*s", (int)strspn(started, "0123456789-"), started);
        }
}

static void add_runs(gb_history *history) {
    static const char *const headings[] = {"=Run",     ">Failed",  ">Wall",  ">CPU",
                                           ">Memory",  ">Cells/s", ">Cases", ">Threads",
                                           "=Started", ">No.",     NULL};
    gb_document *document = &history->study.document;
    gb_document_table(document, "Runs", headings, true);
    for (size_t index = 0; index < history->count; index++) {
        const gb_run *run = &history->runs[index].run;
        add_title(history, index);
        gb_document_cell(document, "%zu", gb_run_failures(run));
        for (gb_measure measure = 0; measure < GB_PROBLEM_TIME; measure++)
            add_amount(document, measure, gb_run_measure(run, measure));
        gb_document_cell(document, "%s",
                         gb_amount(history->statistics[index].cells_per_second).text);
        gb_document_cell(document, "%zu", run->record_count);
        gb_document_cell(document, "%u", run->machine.threads);
        gb_document_cell(document, "%.10s", run->started);
        gb_document_cell(document, "%zu", index + 1);
    }
}

typedef struct timed_case {
    const gb_match *pair;
    const gb_past *past;
} timed_case;

static int order_by_move(const void *left, const void *right) {
    const timed_case *one = left, *other = right;
    int order = GB_ORDER(fabs(other->past->new_ns - other->past->old_ns),
                         fabs(one->past->new_ns - one->past->old_ns));
    return order ? order : GB_ORDER(one->pair, other->pair);
}

static void add_moved(gb_history *history) {
    static const char *const headings[] = {"=Case", " Change", ">Ratio", ">Baseline", ">Now", NULL};
    gb_document *document = &history->study.document;
    const gb_changes *changes = &history->changes;
    timed_case *cases = calloc(changes->pair_count + 1, sizeof *cases);
    size_t count = 0;
    document->failed |= !cases;
    if (!cases)
        return;
    for (const gb_match *pair = changes->pairs; pair < changes->pairs + changes->pair_count;
         pair++) {
        const gb_past *past = pair->after ? gb_past_of(history, pair->after) : NULL;
        if (past && past->old_ns > 0 && (past->moved || history->every_case))
            cases[count++] = (timed_case){.pair = pair, .past = past};
    }
    qsort(cases, count, sizeof *cases, order_by_move);
    gb_document_table(document, "Cases that moved most", headings, false);
    for (const timed_case *each = cases; each < cases + count; each++) {
        const gb_past *past = each->past;
        add_name(document, each->pair->name, each->pair->solution);
        gb_document_cell(document, "%s",
                         word_for(GB_PROBLEM_TIME, !past->moved                  ? GB_STEADY
                                                   : past->new_ns > past->old_ns ? GB_WORSE
                                                                                 : GB_BETTER));
        add_move(document, GB_PROBLEM_TIME, past->old_ns, past->new_ns);
    }
    free(cases);
}

bool gb_history_describe(gb_history *history, gb_error *error) {
    gb_document *document = &history->study.document;
    const char *label = history->study.run.label;
    gb_document_say(document, GB_BLOCK_QUOTE, "%s%s%zu run%s, from %s to %s", label ? label : "",
                    label ? ": " : "", history->count, gb_plural(history->count),
                    gb_run_title(history->runs), gb_run_title(&history->runs[history->count - 1]));
    if (history->previous)
        add_counts(document, &history->changes);
    add_changes(document, &history->changes);
    add_failing(history);
    add_whole_run(history);
    add_problems(history);
    if (history->count > 2) {
        add_chart(history, "Wall time", GB_WALL);
        add_chart(history, "CPU time", GB_CPU);
        add_chart(history, "Peak memory", GB_MEMORY);
        add_steps(history);
        add_unsteady(history);
    }
    add_moved(history);
    add_runs(history);
    return !document->failed || gb_fail_memory(error);
}
