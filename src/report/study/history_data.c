/* A history as programs read it. */
#include "report/study/history.h"

#include "io/json_text.h"
#include "report/json_write.h"

static const char *const measure_names[] = {"wall_ns", "cases_per_second", "cells_per_second",
                                            "peak_memory_bytes"};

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
        for (gb_measure measure = 0; measure < GB_MEASURE_COUNT; measure++)
            gb_sink_printf(sink, ", \"%s\": %.15g", measure_names[measure],
                           gb_history_measure(history, run, measure));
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
    if (pair->after && gb_status_failed(pair->after->status))
        gb_json_number(sink, ", \"failing_since\": ",
                       history->count > 2 ? pair->failing_since : pair->change == GB_NEWLY_FAILS);
    if (pair->timed) {
        gb_json_number(sink, ", \"old_ns\": ", pair->old_ns);
        gb_json_number(sink, ", \"new_ns\": ", pair->new_ns);
        gb_sink_printf(sink, ", \"moved\": %s", pair->beyond_noise_ns != 0 ? "true" : "false");
    }
    gb_sink_puts(sink, "}");
}

static void write_figures(gb_sink *sink, const gb_history *history) {
    gb_sink_puts(sink, ",\n  \"warnings\": [");
    for (const gb_block *doubt = history->doubts.first; doubt; doubt = doubt->next)
        gb_json_string(sink, doubt == history->doubts.first ? "" : ", ", doubt->text);
    gb_sink_puts(sink, "],\n  \"figures\": {");
    for (gb_measure measure = 0; measure < GB_MEASURE_COUNT; measure++) {
        const gb_shift *shift = &history->shifts[measure];
        gb_sink_printf(sink, "%s\n    \"%s\": {\"old\": %.15g, \"new\": %.15g", measure ? "," : "",
                       measure_names[measure], shift->before, shift->after);
        if (history->peers >= GB_LEAST_FOR_SPREAD)
            gb_sink_printf(sink, ", \"noise\": %.15g", shift->noise);
        if (shift->limit >= 0)
            gb_sink_printf(sink, ", \"limit_percent\": %.15g", shift->limit);
        gb_sink_puts(sink, "}");
    }
    gb_sink_puts(sink, "\n  }");
}

void gb_history_write_json(gb_sink *sink, const gb_history *history) {
    const gb_changes *changes = &history->changes;
    write_figures(sink, history);
    gb_sink_printf(sink, ",\n  \"cases_comparable\": %s",
                   history->cases_comparable ? "true" : "false");
    write_runs(sink, history);
    gb_sink_puts(sink, ",\n  \"problems\": [");
    for (size_t i = 0; i < changes->group_count; i++) {
        const gb_speed_group *group = &changes->groups[i];
        gb_json_string(sink, i ? ",\n    {\"problem\": " : "\n    {\"problem\": ", group->problem);
        if (group->solution)
            gb_json_string(sink, ", \"solution\": ", group->solution);
        gb_sink_printf(sink, ", \"cases\": %zu, \"old_ns\": %.0f, \"new_ns\": %.0f", group->cases,
                       group->old_ns, group->new_ns);
        gb_json_keyword(sink, ", \"speed\": ", gb_group_verdict(group, history->fail_slower));
        gb_sink_puts(sink, "}");
    }
    gb_sink_puts(sink, "\n  ],\n  \"cases\": [");
    for (size_t i = 0; i < changes->pair_count; i++) {
        gb_sink_puts(sink, i ? "," : "");
        write_pair(sink, history, &changes->pairs[i]);
    }
    gb_sink_puts(sink, "\n  ]");
}

unsigned gb_history_write_csv(gb_csv_writer *csv, const gb_history *history) {
    gb_sink *sink = csv->sink;
    gb_sink_puts(sink, "run,report,label,started,host,threads,kernel,cases,failed,wall_ns,cases_"
                       "per_second,cells_per_second,peak_memory_bytes,message\n");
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
        for (gb_measure measure = 0; measure < GB_MEASURE_COUNT; measure++)
            gb_sink_printf(sink, ",%.15g", gb_history_measure(history, run, measure));
        gb_sink_puts(sink, ",\n");
    }
    return 14;
}
