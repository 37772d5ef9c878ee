/* A row for each case or, with several solutions, a row for each of them and a column for each
 * case. */
#include "report/report.h"

#include "base/text.h"
#include "io/json_text.h"
#include "result/statistics.h"
#include "result/verdict_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct csv_writer {
    gb_sink *sink;
    gb_buffer field;
} csv_writer;

/* A spreadsheet takes a cell that starts like a formula for one, unless an apostrophe comes first.
 * One that starts with an apostrophe gets another, so that no two texts end up alike. */
static void write_field(csv_writer *csv, const char *prefix, const char *lead, const char *text) {
    csv->field.size = 0;
    gb_buffer_append(&csv->field, lead, strlen(lead));
    if (!gb_append_printable(&csv->field, text, strlen(text)))
        return;
    const char *rest = csv->field.data;
    bool guarded = *rest && strchr("=+-@' ", *rest);
    const char *quote = strpbrk(rest, "\",; ") ? "\"" : "";
    gb_sink_puts(csv->sink, prefix);
    gb_sink_puts(csv->sink, quote);
    gb_sink_puts(csv->sink, guarded ? "'" : "");
    for (const char *inner; (inner = strchr(rest, '"')); rest = inner + 1) {
        gb_sink_write(csv->sink, rest, (size_t)(inner - rest));
        gb_sink_puts(csv->sink, "\"\"");
    }
    gb_sink_puts(csv->sink, rest);
    gb_sink_puts(csv->sink, quote);
}

static void add_text(csv_writer *csv, const char *text) {
    write_field(csv, ",", "", text ? text : "");
}

static void add_number(csv_writer *csv, uint64_t number) {
    gb_json_number(csv->sink, ",", number);
}

static const char *compiler_message(const gb_run *run, const gb_record *record) {
    return record == run->records && run->solution_count ? run->solutions[0].message : NULL;
}

static void write_case(csv_writer *csv, const gb_run *run, const gb_record *record) {
    const char *compiler = compiler_message(run, record);
    write_field(csv, "", "", record->name);
    add_text(csv, record->problem);
    add_number(csv, record->rows);
    add_number(csv, record->cols);
    add_text(csv, gb_status_name(record->status));
    add_text(csv, compiler ? compiler : gb_record_message(record));
    add_number(csv, record->reused);
    add_number(csv, record->updated);
    add_number(csv, record->input_bytes);
    gb_sink_printf(csv->sink, record->input_id ? ",%016" PRIx64 : ",%.0" PRIx64, record->input_id);
    add_number(csv, record->output_bytes);
    add_number(csv, record->thread);
    add_number(csv, record->start_ns);
    for (gb_phase phase = 0; phase < GB_PHASE_COUNT; phase++)
        add_number(csv, record->phase_ns[phase]);
    add_number(csv, record->total_ns);
    if (run->repeat) {
        add_number(csv, record->min_ns);
        add_number(csv, record->spread_ns);
        add_number(csv, gb_record_elapsed_ns(record));
    }
    if (run->solution_count) {
        add_text(csv, run->solutions[record->solution].path);
        add_number(csv, record->cpu_ns);
        add_number(csv, record->peak_memory_bytes);
    }
    if (run->part_count)
        add_number(csv, record->part);
    gb_sink_puts(csv->sink, "\n");
}

/* A reason that belongs to no case is an `error` without a name. */
static void write_reasons(csv_writer *csv, const gb_run *run, const char *before_message,
                          size_t columns_after) {
    for (const gb_reason *reason = run->outcome.reasons; reason; reason = reason->next) {
        write_field(csv, before_message, "", reason->message);
        for (size_t i = 0; i < columns_after; i++)
            add_text(csv, "");
        gb_sink_puts(csv->sink, "\n");
    }
}

static void write_cases(csv_writer *csv, const gb_run *run) {
    gb_sink_printf(
        csv->sink,
        "name,problem,rows,cols,status,message,reused,updated,input_bytes,input_id,"
        "output_bytes,thread,start_ns,read_ns,solve_ns,write_ns,check_ns,total_ns%s%s%s\n",
        run->repeat ? ",min_ns,spread_ns,elapsed_ns" : "",
        run->solution_count ? ",solution,cpu_ns,peak_memory_bytes" : "",
        run->part_count ? ",part" : "");
    for (size_t i = 0; i < run->record_count; i++)
        write_case(csv, run, &run->records[i]);
    write_reasons(csv, run, ",,,,error,",
                  12 + 3 * !!run->repeat + 3 * !!run->solution_count + !!run->part_count);
}

static void write_standing(csv_writer *csv, const gb_solution *solution,
                           const gb_standing *standing, const gb_limits *limits) {
    write_field(csv, "", "", solution->path);
    add_text(csv, gb_status_name(standing->status));
    add_number(csv, standing->tally.cases);
    add_number(csv, standing->tally.by_status[GB_STATUS_OK]);
    add_number(csv, standing->tally.failed);
    add_number(csv, standing->tally.by_status[GB_STATUS_SKIPPED]);
    if (standing->slowest) {
        add_text(csv, standing->slowest->name);
        add_number(csv, standing->slowest->cpu_ns);
        gb_sink_printf(csv->sink, ",%.1f", 100 * gb_standing_margin(standing, limits));
    } else {
        gb_sink_puts(csv->sink, ",,,");
    }
    add_number(csv, standing->peak_memory_bytes);
    add_text(csv, solution->message);
}

static bool write_solutions(csv_writer *csv, const gb_run *run, gb_error *error) {
    gb_verdict_table table;
    gb_standing *standings = gb_run_standings(run, error);
    if (!standings || !gb_verdict_table_make(&table, run, error)) {
        free(standings);
        return false;
    }
    gb_sink_puts(csv->sink, "solution,status,cases,ok,failed,skipped,slowest_case,slowest_cpu_ns,"
                            "margin_percent,peak_memory_bytes,message");
    for (size_t item = 0; item < table.case_count; item++)
        write_field(csv, ",", "case:", table.names[item]);
    gb_sink_puts(csv->sink, "\n");
    for (size_t solution = 0; solution < run->solution_count; solution++) {
        write_standing(csv, &run->solutions[solution], &standings[solution], &run->limits);
        for (size_t item = 0; item < table.case_count; item++) {
            const gb_record *record = gb_verdict_at(&table, item, solution);
            add_text(csv, record ? gb_status_name(record->status) : "");
        }
        gb_sink_puts(csv->sink, "\n");
    }
    write_reasons(csv, run, ",error,,,,,,,,,", table.case_count);
    gb_verdict_table_free(&table);
    free(standings);
    return true;
}

static bool write_report(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_run *run = subject;
    csv_writer csv = {.sink = sink};
    bool written = true;
    if (run->solution_count > 1)
        written = write_solutions(&csv, run, error);
    else
        write_cases(&csv, run);
    written = written && (!csv.field.failed || gb_fail_memory(error));
    gb_buffer_free(&csv.field);
    return written;
}

gb_content gb_csv_report(const gb_run *run) {
    return (gb_content){write_report, run};
}
