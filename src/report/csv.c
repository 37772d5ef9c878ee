/* A row for each case or, with several solutions, a row for each of them and a column for each
 * case. */
#include "report/csv.h"

#include "report/report.h"
#include "result/statistics.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *compiler_message(const gb_run *run, const gb_record *record) {
    return record == run->records && run->solution_count ? run->solutions[0].message : NULL;
}

/* Every row says which run it is of, so that the rows of many runs can be joined. */
static void end_row(gb_csv_writer *csv, const gb_run *run) {
    gb_csv_add_text(csv, run->label);
    gb_csv_add_text(csv, run->started);
    gb_sink_puts(csv->sink, "\n");
}

static void write_case(gb_csv_writer *csv, const gb_run *run, const gb_record *record) {
    const char *compiler = compiler_message(run, record);
    gb_csv_write_field(csv, "", "", record->name);
    gb_csv_add_text(csv, record->problem);
    gb_csv_add_number(csv, record->rows);
    gb_csv_add_number(csv, record->cols);
    gb_csv_add_text(csv, gb_status_name(record->status));
    gb_csv_add_text(csv, compiler ? compiler : gb_record_message(record));
    gb_csv_add_number(csv, record->reused);
    gb_csv_add_number(csv, record->updated);
    gb_csv_add_number(csv, record->input_bytes);
    gb_sink_printf(csv->sink, record->input_id ? ",%016" PRIx64 : ",%.0" PRIx64, record->input_id);
    gb_csv_add_number(csv, record->output_bytes);
    gb_csv_add_number(csv, record->thread);
    gb_csv_add_number(csv, record->start_ns);
    for (gb_phase phase = 0; phase < GB_PHASE_COUNT; phase++)
        gb_csv_add_number(csv, record->phase_ns[phase]);
    gb_csv_add_number(csv, record->total_ns);
    if (run->repeat) {
        gb_csv_add_number(csv, record->min_ns);
        gb_csv_add_number(csv, record->spread_ns);
        gb_csv_add_number(csv, gb_record_elapsed_ns(record));
    }
    if (run->solution_count) {
        gb_csv_add_text(csv, run->solutions[record->solution].path);
        gb_csv_add_number(csv, record->cpu_ns);
        gb_csv_add_number(csv, record->peak_memory_bytes);
    }
    if (run->part_count)
        gb_csv_add_number(csv, record->part);
    end_row(csv, run);
}

/* A reason that belongs to no case is an `error` without a name. */
static void write_reasons(gb_csv_writer *csv, const gb_run *run, const char *before_message,
                          size_t columns_after) {
    for (const gb_reason *reason = run->outcome.reasons; reason; reason = reason->next) {
        gb_csv_write_field(csv, before_message, "", reason->message);
        for (size_t i = 0; i < columns_after; i++)
            gb_csv_add_text(csv, "");
        end_row(csv, run);
    }
}

static void write_cases(gb_csv_writer *csv, const gb_run *run) {
    gb_sink_printf(csv->sink,
                   "name,problem,rows,cols,status,message,reused,updated,input_bytes,input_id,"
                   "output_bytes,thread,start_ns,read_ns,solve_ns,write_ns,check_ns,total_ns%s%s%s,"
                   "label,started\n",
                   run->repeat ? ",min_ns,spread_ns,elapsed_ns" : "",
                   run->solution_count ? ",solution,cpu_ns,peak_memory_bytes" : "",
                   run->part_count ? ",part" : "");
    for (size_t i = 0; i < run->record_count; i++)
        write_case(csv, run, &run->records[i]);
    write_reasons(csv, run, ",,,,error,",
                  12 + 3 * !!run->repeat + 3 * !!run->solution_count + !!run->part_count);
}

static void write_standing(gb_csv_writer *csv, const gb_solution *solution,
                           const gb_standing *standing, const gb_limits *limits) {
    gb_csv_write_field(csv, "", "", solution->path);
    gb_csv_add_text(csv, gb_status_name(standing->status));
    gb_csv_add_number(csv, standing->tally.cases);
    gb_csv_add_number(csv, standing->tally.by_status[GB_STATUS_OK]);
    gb_csv_add_number(csv, standing->tally.failed);
    gb_csv_add_number(csv, standing->tally.by_status[GB_STATUS_SKIPPED]);
    if (standing->slowest) {
        gb_csv_add_text(csv, standing->slowest->name);
        gb_csv_add_number(csv, standing->slowest->cpu_ns);
        gb_sink_printf(csv->sink, ",%.1f", 100 * gb_standing_margin(standing, limits));
    } else {
        gb_sink_puts(csv->sink, ",,,");
    }
    gb_csv_add_number(csv, standing->peak_memory_bytes);
    gb_csv_add_text(csv, solution->message);
}

static bool write_solutions(gb_csv_writer *csv, const gb_run *run, gb_error *error) {
    gb_verdict_table table;
    gb_standing *standings = gb_run_standings(run, error);
    if (!standings || !gb_verdict_table_make(&table, run, error)) {
        free(standings);
        return false;
    }
    gb_sink_puts(csv->sink, "solution,status,cases,ok,failed,skipped,slowest_case,slowest_cpu_ns,"
                            "margin_percent,peak_memory_bytes,message");
    for (size_t item = 0; item < table.case_count; item++)
        gb_csv_write_field(csv, ",", "case:", table.names[item]);
    gb_sink_puts(csv->sink, ",label,started\n");
    for (size_t solution = 0; solution < run->solution_count; solution++) {
        write_standing(csv, &run->solutions[solution], &standings[solution], &run->limits);
        for (size_t item = 0; item < table.case_count; item++) {
            const gb_record *record = gb_verdict_at(&table, item, solution);
            gb_csv_add_text(csv, record ? gb_status_name(record->status) : "");
        }
        end_row(csv, run);
    }
    write_reasons(csv, run, ",error,,,,,,,,,", table.case_count);
    gb_verdict_table_free(&table);
    free(standings);
    return true;
}

bool gb_write_csv_report(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_run *run = subject;
    gb_csv_writer csv = {.sink = sink};
    bool written = true;
    if (run->solution_count > 1)
        written = write_solutions(&csv, run, error);
    else
        write_cases(&csv, run);
    return gb_csv_end(&csv, error) && written;
}
