/* A history as programs read it. */
#include "report/study/history.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/json_text.h"
#include "report/json_write.h"

#include <stdio.h>
#include <stdlib.h>

/* A run's figures: the measures of a whole run, and then its rates. */
enum {
    CASE_RATE = GB_PROBLEM_TIME,
    CELL_RATE,
    FIELD_COUNT
};

static const char *const field_names[FIELD_COUNT] = {[GB_WALL] = "wall_ns",
                                                     [GB_CPU] = "cpu_ns",
                                                     [GB_MEMORY] = "peak_memory_bytes",
                                                     [CASE_RATE] = "cases_per_second",
                                                     [CELL_RATE] = "cells_per_second"};

static double field_of(const gb_history *history, size_t run, unsigned field) {
    return field == CASE_RATE   ? history->statistics[run].cases_per_second
           : field == CELL_RATE ? history->statistics[run].cells_per_second
                                : gb_run_measure(&history->runs[run].run, field);
}

static void write_runs(gb_sink *sink, const gb_history *history) {
    for (size_t run = 0; run < history->count; run++) {
        const gb_stored_run *stored = &history->runs[run];
        gb_json_string(sink, run ? ",\n    {\"report\": " : ",\n  \"runs\": [\n    {\"report\": ",
                       stored->path);
        if (stored->run.label)
            gb_json_string(sink, ", \"label\": ", stored->run.label);
        gb_json_string(sink, ", \"started\": ", stored->run.started);
        gb_json_write_machine(sink, ", \"machine\": ", &stored->run.machine);
        gb_json_number(sink, ", \"cases\": ", history->statistics[run].tally.cases);
        gb_json_number(sink, ", \"failed\": ", history->statistics[run].tally.failed);
        for (unsigned field = 0; field < FIELD_COUNT; field++)
            gb_sink_printf(sink, ", \"%s\": %.15g", field_names[field],
                           field_of(history, run, field));
        gb_sink_puts(sink, "}");
    }
    gb_sink_puts(sink, "\n  ]");
}

static void write_pair(gb_sink *sink, const gb_history *history, const gb_match *pair) {
    gb_json_string(sink, "\n    {\"name\": ", pair->name);
    if (pair->solution)
        gb_json_string(sink, ", \"solution\": ", pair->solution);
    if (pair->before && strcmp(pair->before->name, pair->name) != 0)
        gb_json_string(sink, ", \"old_name\": ", pair->before->name);
    gb_json_keyword(sink, ", \"change\": ", gb_change_name(pair->change));
    gb_json_string(
        sink, ", \"old_status\": ", pair->before ? gb_status_name(pair->before->status) : NULL);
    gb_json_string(sink,
                   ", \"status\": ", pair->after ? gb_status_name(pair->after->status) : NULL);
    const gb_past *past = pair->after ? gb_past_of(history, pair->after) : &(gb_past){0};
    if (pair->fails)
        gb_json_number(sink, ", \"failing_since\": ", past->failing_since);
    if (past->flips > 1)
        gb_sink_puts(sink, ", \"flaky\": true");
    if (past->old_ns > 0)
        gb_sink_printf(sink, ", \"old_ns\": %.0f, \"new_ns\": %.0f, \"moved\": %s", past->old_ns,
                       past->new_ns, past->moved ? "true" : "false");
    gb_sink_puts(sink, "}");
}

static void write_gauge(gb_sink *sink, const gb_gauge *gauge) {
    if (gauge->baseline_count == GB_BASELINE_RUNS)
        gb_sink_printf(sink, ", \"noise\": %.15g", gauge->top - gauge->level);
    if (gauge->limit >= 0)
        gb_sink_printf(sink, ", \"limit_percent\": %.15g", gauge->limit);
    gb_sink_puts(sink, ", \"baseline\": [");
    for (size_t i = 0; i < gauge->baseline_count; i++)
        gb_json_number(sink, i ? ", " : "", gauge->baseline[i]);
    gb_sink_puts(sink, "], \"steps\": [");
    const char *comma = "";
    for (gb_level_step step = {0}; gb_gauge_next_step(gauge, &step); comma = ", ")
        gb_sink_printf(sink, "%s{\"run\": %zu, \"old\": %.15g, \"new\": %.15g}", comma, step.run,
                       step.before, step.after);
    gb_sink_puts(sink, "]}");
}

/* The rates are those of the wall time's baseline. */
static void write_figures(gb_sink *sink, const gb_history *history) {
    for (unsigned field = 0; field < FIELD_COUNT; field++) {
        const gb_gauge *gauge = &history->figures[field < CASE_RATE ? field : GB_WALL].gauge;
        double rates[GB_BASELINE_RUNS];
        for (size_t i = 0; i < gauge->baseline_count; i++)
            rates[i] = field_of(history, gauge->baseline[i], field);
        gb_sink_printf(sink, "%s\n    \"%s\": {\"old\": %.15g, \"new\": %.15g",
                       field ? "," : ",\n  \"figures\": {", field_names[field],
                       field < CASE_RATE ? gauge->level
                                         : gb_quantile(rates, gauge->baseline_count, 0.5),
                       field_of(history, history->count - 1, field));
        if (field < CASE_RATE)
            write_gauge(sink, gauge);
        else
            gb_sink_puts(sink, "}");
    }
    gb_sink_puts(sink, "\n  }");
}

static void write_problems(gb_sink *sink, const gb_history *history) {
    static const char *const speeds[] = {[GB_BETTER] = "faster",
                                         [GB_STEADY] = "within-noise",
                                         [GB_WORSE] = "slower",
                                         [GB_EXCUSED] = "within-noise",
                                         [GB_OVER_LIMIT] = "too-slow"};
    gb_sink_puts(sink, ",\n  \"problems\": [");
    for (size_t i = GB_PROBLEM_TIME, written = 0; i < history->figure_count; i++) {
        const gb_tracked *figure = &history->figures[i];
        if (figure->gauge.judgement == GB_NO_BASELINE)
            continue;
        gb_json_string(
            sink, written++ ? ",\n    {\"problem\": " : "\n    {\"problem\": ", figure->problem);
        if (figure->solution)
            gb_json_string(sink, ", \"solution\": ", figure->solution);
        gb_sink_printf(
            sink, ", \"cases\": %zu, \"old_ns\": %.0f, \"new_ns\": %.0f, \"speed\": \"%s\"",
            figure->cases, figure->gauge.level, figure->gauge.now, speeds[figure->gauge.judgement]);
        write_gauge(sink, &figure->gauge);
    }
    gb_sink_puts(sink, "\n  ]");
}

void gb_history_write_json(gb_sink *sink, const gb_history *history) {
    gb_sink_puts(sink, ",\n  \"warnings\": [");
    size_t written = 0;
    for (const gb_block *block = history->study.document.first; block; block = block->next)
        if (block->kind == GB_BLOCK_WARNING)
            gb_json_string(sink, written++ ? ", " : "", block->text);
    gb_sink_puts(sink, "]");
    write_figures(sink, history);
    gb_sink_printf(sink, ",\n  \"cases_comparable\": %s",
                   gb_history_obstacle(history, GB_PROBLEM_TIME) ? "false" : "true");
    write_runs(sink, history);
    write_problems(sink, history);
    gb_sink_puts(sink, ",\n  \"cases\": [");
    for (size_t i = 0; i < history->changes.pair_count; i++) {
        gb_sink_puts(sink, i ? "," : "");
        write_pair(sink, history, &history->changes.pairs[i]);
    }
    gb_sink_puts(sink, "\n  ]");
}

unsigned gb_history_write_csv(gb_csv_writer *csv, const gb_history *history) {
    static const unsigned fields[] = {GB_WALL, CASE_RATE, CELL_RATE, GB_MEMORY, GB_CPU};
    gb_sink *sink = csv->sink;
    gb_sink_puts(sink, "run,report,label,started,host,threads,kernel,cases,failed");
    for (size_t i = 0; i < GB_COUNT(fields); i++)
        gb_sink_printf(sink, ",%s", field_names[fields[i]]);
    gb_sink_puts(sink, ",message\n");
    for (size_t run = 0; run < history->count; run++) {
        const gb_run *its = &history->runs[run].run;
        gb_json_number(sink, "", run + 1);
        gb_csv_add_text(csv, history->runs[run].path);
        gb_csv_add_text(csv, its->label);
        gb_csv_add_text(csv, its->started);
        gb_csv_add_text(csv, its->machine.host);
        gb_csv_add_number(csv, its->machine.threads);
        gb_csv_add_text(csv, its->machine.kernel);
        gb_csv_add_number(csv, history->statistics[run].tally.cases);
        gb_csv_add_number(csv, history->statistics[run].tally.failed);
        for (size_t i = 0; i < GB_COUNT(fields); i++)
            gb_sink_printf(sink, ",%.15g", field_of(history, run, fields[i]));
        gb_sink_puts(sink, ",\n");
    }
    return 10 + GB_COUNT(fields);
}

/* For JUnit the history is a run, whose suites are its gates and its cases. */
static gb_record *add_test(gb_run *tests, uint32_t suite, const char *name, const char *solution) {
    char *whole = gb_sprintf(solution ? "%s (%s)" : "%s", name, solution);
    const char *kept = whole ? gb_arena_copy(&tests->arena, whole, strlen(whole)) : NULL;
    free(whole);
    tests->outcome.lost_reason |= !kept;
    gb_record *test = &tests->records[tests->record_count++];
    *test = (gb_record){.name = kept ? kept : name, .solution = suite};
    return test;
}

static void add_gates(gb_run *tests, const gb_history *history) {
    for (gb_measure measure = 0; measure < GB_MEASURE_COUNT; measure++) {
        const char *idle = gb_history_idle_gate(history, measure);
        if (idle)
            gb_record_set(add_test(tests, 0, gb_measure_name(measure), NULL), GB_STATUS_ERROR,
                          "nothing to compare: %s", idle);
    }
    for (const gb_tracked *each = history->figures; each < history->figures + history->figure_count;
         each++) {
        const gb_gauge *gauge = &each->gauge;
        if (history->limits[each->measure] < 0 || gb_history_idle_gate(history, each->measure))
            continue;
        gb_record *test = add_test(tests, 0, gb_tracked_name(each), each->solution);
        gb_status over = each->measure == GB_MEMORY ? GB_STATUS_MEMORY : GB_STATUS_TIMEOUT;
        if (gauge->judgement == GB_NO_BASELINE)
            gb_record_set(test, GB_STATUS_SKIPPED, "it has no history yet");
        else
            gb_record_set(test, gauge->judgement == GB_OVER_LIMIT ? over : GB_STATUS_OK,
                          "%.2fx its baseline, and the limit is %g%% more",
                          gauge->now / gauge->level, gauge->limit);
    }
}

/* A case that still fails is no failure of the history's, and no pass either. */
static void add_verdict(gb_run *tests, const gb_match *pair) {
    gb_record *test = add_test(tests, 1, pair->name, pair->solution);
    if (pair->change == GB_GONE)
        gb_record_set(test, GB_STATUS_MISSING, "it is gone");
    else if (pair->change == GB_NEWLY_FAILS)
        gb_record_set(test, pair->after->status, "it newly fails: %s",
                      gb_record_message(pair->after));
    else if (pair->fails)
        gb_record_set(test, GB_STATUS_SKIPPED, "it still fails: %s",
                      gb_record_message(pair->after));
    else if (pair->after->status == GB_STATUS_SKIPPED)
        test->status = GB_STATUS_SKIPPED;
    test->total_ns = pair->after ? pair->after->total_ns : 0;
}

bool gb_history_write_junit(gb_sink *sink, const gb_history *history, gb_error *error) {
    gb_solution suites[] = {{.path = "gates"}, {.path = "verdicts"}};
    gb_run tests = history->study.run;
    tests.arena = (gb_arena){0};
    tests.solutions = suites;
    tests.solution_count = GB_COUNT(suites);
    tests.records =
        gb_allocate(GB_MEASURE_COUNT + history->figure_count + history->changes.pair_count,
                    sizeof(gb_record), error);
    if (!tests.records)
        return false;
    snprintf(tests.outcome.headline, sizeof tests.outcome.headline, "%.*s",
             (int)sizeof tests.outcome.headline - 1, gb_study_headline(&history->study).text);
    add_gates(&tests, history);
    for (size_t i = 0; i < history->changes.pair_count; i++)
        add_verdict(&tests, &history->changes.pairs[i]);
    gb_content report = gb_run_report(&tests, GB_REPORT_JUNIT);
    bool written = report.write(sink, report.subject, error);
    gb_run_free(&tests);
    return written;
}
