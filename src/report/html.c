/* The page under page/, with the run inside it as JSON. Cases are arrays rather than objects, which
 * makes a large page a quarter of the size. */
#include "report/report.h"

#include "base/numbers.h"
#include "io/json_text.h"
#include "report/json_write.h"
#include "report/page/page.h"
#include "result/outcome.h"

/* In the order of write_row. Zeros at the end of a row are left off. */
static const char columns[] =
    "[\"name\",\"problem\",\"status\",\"message\",\"test_group\",\"diff\",\"rows\",\"cols\","
    "\"input_bytes\","
    "\"timed\",\"thread\",\"start_ns\",\"read_ns\",\"solve_ns\",\"write_ns\",\"check_ns\","
    "\"total_ns\",\"part\",\"solution\",\"cpu_ns\",\"peak_memory_bytes\",\"min_ns\",\"spread_ns\","
    "\"elapsed_ns\",\"reused\",\"updated\",\"promised\"]";

static void write_row(gb_sink *sink, const gb_record *record) {
    gb_json_string(sink, "[", record->name);
    gb_json_string(sink, ",", record->problem ? record->problem : "");
    gb_json_string(sink, ",", gb_status_name(record->status));
    gb_json_string(sink, ",", gb_record_message(record));
    gb_json_string(sink, ",", record->group ? record->group : "");
    if (record->diff)
        gb_json_write_diff(sink, ",", record->diff);
    else
        gb_sink_puts(sink, ",0");
    const uint64_t numbers[] = {record->rows,
                                record->cols,
                                record->input_bytes,
                                gb_record_timed(record),
                                record->thread,
                                record->start_ns,
                                record->phase_ns[GB_PHASE_READ],
                                record->phase_ns[GB_PHASE_SOLVE],
                                record->phase_ns[GB_PHASE_WRITE],
                                record->phase_ns[GB_PHASE_CHECK],
                                record->total_ns,
                                record->part,
                                record->solution,
                                record->cpu_ns,
                                record->peak_memory_bytes,
                                record->min_ns,
                                record->spread_ns,
                                record->elapsed_ns,
                                record->reused,
                                record->updated,
                                record->promised};
    size_t count = GB_COUNT(numbers);
    while (count && !numbers[count - 1])
        count--;
    for (size_t i = 0; i < count; i++)
        gb_json_number(sink, ",", numbers[i]);
    gb_sink_puts(sink, "]");
}

bool gb_write_html_report(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_run *run = subject;
    gb_statistics statistics;
    if (!gb_run_statistics(run, &statistics, error))
        return false;
    gb_sink_puts(sink, (const char *)gb_page_before);
    if (!gb_json_write_head(sink, run, &statistics, error))
        return false;
    gb_json_number(sink, ",\n\"unverified\": ", gb_run_is_unverified(run));
    gb_json_string(sink, ", \"starvation\": ", gb_starvation(&statistics).text);
    gb_sink_puts(sink, ",\n\"broken_promises\": [");
    for (size_t i = 0; i < run->solution_count; i++)
        gb_json_number(sink, i ? "," : "", gb_solution_breaks_promise(run, i));
    gb_sink_printf(sink,
                   "],\n\"busy_share\": %g, \"cases_per_second\": %g, \"cells_per_second\": %g,\n"
                   "\"columns\": %s,\n\"rows\": [",
                   statistics.busy_share, statistics.cases_per_second, statistics.cells_per_second,
                   columns);
    for (size_t i = 0; i < run->record_count; i++) {
        gb_sink_puts(sink, i ? ",\n" : "\n");
        write_row(sink, &run->records[i]);
    }
    gb_sink_puts(sink, "]}");
    gb_sink_puts(sink, (const char *)gb_page_after);
    return true;
}
