/* A history as people read it. */
#include "report/study/history.h"

#include "report/figures.h"

#include <math.h>
#include <stdlib.h>

static gb_figure figure_of(gb_measure measure, double value) {
    return measure == GB_WALL     ? gb_duration((uint64_t)value)
           : measure == GB_MEMORY ? gb_size((uint64_t)value)
                                  : gb_amount(value);
}

static const char *verdict_of(const gb_shift *shift, gb_measure measure) {
    bool grew = shift->after > shift->before;
    return gb_shift_fails(shift)        ? "over the limit"
           : gb_shift_over_limit(shift) ? "over the limit, but within noise"
           : fabs(shift->after - shift->before) <= fmax(shift->noise, GB_DRIFT * shift->before)
               ? "within noise"
           : measure == GB_MEMORY         ? grew ? "more" : "less"
           : grew == (measure == GB_WALL) ? "slower"
                                          : "faster";
}

static void add_summary(gb_history *history) {
    static const char *const headings[] = {" Figure", ">Before", ">Now", ">Ratio", " Change", NULL};
    static const char *const names[] = {"wall time", "cases/s", "cells/s", "peak memory"};
    gb_document *document = &history->study.document;
    gb_document_table(document,
                      history->count > 2 ? "The last run against the median of the earlier ones"
                                         : "The whole run",
                      headings, false);
    for (gb_measure measure = 0; measure < GB_MEASURE_COUNT; measure++) {
        const gb_shift *shift = &history->shifts[measure];
        if (shift->before <= 0)
            continue;
        gb_document_cell(document, "%s", names[measure]);
        gb_document_cell(document, "%s", figure_of(measure, shift->before).text);
        gb_document_cell(document, "%s", figure_of(measure, shift->after).text);
        gb_document_cell(document, "%.2fx", shift->after / shift->before);
        gb_document_cell(document, "%s", verdict_of(shift, measure));
    }
}

static void add_threads(gb_history *history) {
    gb_document *document = &history->study.document;
    unsigned before = history->runs[history->last_peer].run.machine.threads,
             now = history->runs[history->count - 1].run.machine.threads;
    double wall = gb_history_measure(history, history->count - 1, GB_WALL);
    if (!history->same_threads && wall > 0)
        gb_document_say(document, GB_BLOCK_TEXT, "From %u to %u thread%s, the speed-up is %.2fx.%s",
                        before, now, gb_plural(now),
                        gb_history_measure(history, history->last_peer, GB_WALL) / wall,
                        history->cases_comparable
                            ? ""
                            : " Per-case times are not comparable, since threads slow each other.");
    else if (history->peers + 1 < history->count)
        gb_document_say(document, GB_BLOCK_TEXT,
                        "Runs that differ in threads, --repeat or --resume are not comparable, so "
                        "the medians leave out %zu.",
                        history->count - 1 - history->peers);
}

static void add_chart(gb_history *history, const char *title, gb_measure measure) {
    gb_document_chart(&history->study.document, title, measure == GB_WALL ? "ns" : "bytes");
    for (size_t run = 0; run < history->count; run++)
        gb_document_point(&history->study.document,
                          (gb_point){title, gb_run_title(&history->runs[run]), (double)run + 1,
                                     gb_history_measure(history, run, measure),
                                     history->statistics[run].tally.failed > 0});
}

static void add_runs(gb_history *history) {
    static const char *const headings[] = {"=Run",    ">No.",  "=Started", ">Threads", ">Cases",
                                           ">Failed", ">Wall", ">Cells/s", ">Memory",  NULL};
    gb_document *document = &history->study.document;
    gb_document_table(document, "Runs", headings, true);
    for (size_t run = 0; run < history->count; run++) {
        gb_document_cell(document, "%s", gb_run_title(&history->runs[run]));
        gb_document_cell(document, "%zu", run + 1);
        gb_document_cell(document, "%.10s", history->runs[run].run.started);
        gb_document_cell(document, "%u", history->runs[run].run.machine.threads);
        gb_document_cell(document, "%zu", history->statistics[run].tally.cases);
        gb_document_cell(document, "%zu", history->statistics[run].tally.failed);
        for (gb_measure measure = 0; measure < GB_MEASURE_COUNT; measure++)
            if (measure != GB_CASE_RATE)
                gb_document_cell(
                    document, "%s",
                    figure_of(measure, gb_history_measure(history, run, measure)).text);
    }
}

static void add_name(gb_document *document, const char *name, const char *solution) {
    if (solution)
        gb_document_cell(document, "%s (%s)", name, solution);
    else
        gb_document_cell(document, "%s", name);
}

static void add_failing(gb_history *history) {
    static const char *const headings[] = {"=Case", " Status", "=Failing since", ">No.", NULL};
    gb_document *document = &history->study.document;
    const gb_changes *changes = &history->changes;
    gb_document_table(document, "Failing cases", headings, false);
    for (const gb_match *pair = changes->pairs; pair < changes->pairs + changes->pair_count;
         pair++) {
        if (!pair->after || !gb_status_failed(pair->after->status))
            continue;
        add_name(document, pair->name, pair->solution);
        gb_document_cell(document, "%s", gb_status_name(pair->after->status));
        gb_document_cell(document, "%s", gb_run_title(&history->runs[pair->failing_since]));
        gb_document_cell(document, "%zu", pair->failing_since + 1);
    }
}

void gb_history_describe_runs(gb_history *history) {
    const char *label = history->study.run.label;
    gb_document_say(&history->study.document, GB_BLOCK_QUOTE, "%s%s%zu runs, from %s to %s",
                    label ? label : "", label ? ": " : "", history->count,
                    gb_run_title(history->runs), gb_run_title(&history->runs[history->count - 1]));
    add_summary(history);
    add_threads(history);
    if (history->count == 2)
        return;
    add_chart(history, "Wall time", GB_WALL);
    add_chart(history, "Peak memory", GB_MEMORY);
    add_runs(history);
    add_failing(history);
}

static void add_times(gb_document *document, double old_ns, double new_ns) {
    gb_document_cell(document, "%s", gb_duration((uint64_t)old_ns).text);
    gb_document_cell(document, "%s", gb_duration((uint64_t)new_ns).text);
    gb_document_cell(document, "%.2fx", new_ns / old_ns);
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
            gb_document_cell(document, "%s",
                             pair->after ? gb_status_name(pair->after->status) : "removed");
            gb_document_cell(document, "%s", pair->after ? gb_record_message(pair->after) : "");
        }
}

bool gb_history_describe_cases(gb_history *history, gb_error *error) {
    static const char *const of_problems[] = {"=Problem", ">Cases",  ">Before", ">Now",
                                              ">Ratio",   " Change", NULL};
    static const char *const of_cases[] = {"=Case", ">Before", ">Now", ">Ratio", NULL};
    gb_document *document = &history->study.document;
    const gb_changes *changes = &history->changes;
    for (const gb_block *doubt = history->doubts.first; doubt; doubt = doubt->next)
        gb_document_say(document, GB_BLOCK_QUOTE, "Warning: %s", doubt->text);
    add_changes(document, changes);
    gb_document_table(document, "Time by problem, on unchanged inputs", of_problems, false);
    for (size_t i = 0; gb_history_shows_groups(history) && i < changes->group_count; i++) {
        const gb_speed_group *group = &changes->groups[i];
        add_name(document, group->problem ? group->problem : "any problem", group->solution);
        gb_document_cell(document, "%zu", group->cases);
        add_times(document, group->old_ns, group->new_ns);
        gb_document_cell(document, "%s", gb_group_verdict(group, history->fail_slower));
    }
    const gb_match **moved = gb_pairs_by_move(changes, false, error);
    gb_document_table(document, "Cases that moved most", of_cases, false);
    for (size_t i = 0; moved && history->cases_comparable && moved[i]; i++) {
        add_name(document, moved[i]->name, moved[i]->solution);
        add_times(document, (double)moved[i]->old_ns, (double)moved[i]->new_ns);
    }
    bool whole = moved && (!document->failed || gb_fail_memory(error));
    free(moved);
    return whole;
}
