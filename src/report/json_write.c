#include "report/json_write.h"

#include "base/numbers.h"
#include "io/json_text.h"
#include "report/report.h"
#include "result/outcome.h"

#include <stdlib.h>

void gb_json_write_machine(gb_sink *sink, const char *prefix, const gb_machine *machine) {
    gb_sink_puts(sink, prefix);
    gb_json_string(sink, "{\"cpu\": ", machine->cpu);
    gb_json_number(sink, ", \"threads\": ", machine->threads);
    gb_json_string(sink, ", \"kernel\": ", machine->kernel);
    gb_json_string(sink, ", \"gzip\": ", machine->gzip);
    if (machine->host)
        gb_json_string(sink, ", \"host\": ", machine->host);
    gb_sink_puts(sink, "}");
}

static void write_shard(gb_sink *sink, const char *prefix, gb_shard shard, uint64_t identity) {
    if (!shard.count)
        return;
    gb_sink_puts(sink, prefix);
    gb_json_number(sink, "{\"index\": ", shard.index);
    gb_json_number(sink, ", \"count\": ", shard.count);
    gb_json_id(sink, ", \"set_id\": ", identity);
    gb_sink_puts(sink, "}");
}

static void write_usage(gb_sink *sink, uint64_t wall_ns, uint64_t cpu_ns, uint64_t memory_bytes) {
    gb_json_number(sink, ", \"wall_ns\": ", wall_ns);
    gb_json_number(sink, ", \"cpu_ns\": ", cpu_ns);
    gb_json_number(sink, ", \"peak_memory_bytes\": ", memory_bytes);
}

static void write_tally(gb_sink *sink, const gb_tally *tally) {
    gb_json_number(sink, "\"cases\": ", tally->cases);
    gb_json_number(sink, ", \"ok\": ", tally->by_status[GB_STATUS_OK]);
    gb_json_number(sink, ", \"failed\": ", tally->failed);
    gb_json_number(sink, ", \"skipped\": ", tally->by_status[GB_STATUS_SKIPPED]);
}

static void write_summary(gb_sink *sink, const gb_run *run, const gb_statistics *statistics) {
    gb_sink_puts(sink, ",\n  \"summary\": {");
    write_tally(sink, &statistics->tally);
    gb_json_number(sink, ", \"left_out\": ", run->left_out);
    gb_json_number(sink, ", \"cells\": ", statistics->cells);
    write_usage(sink, run->wall_ns, run->cpu_ns, run->peak_memory_bytes);
    gb_json_number(sink, ", \"busy_ns\": ", statistics->busy_ns);
    if (statistics->cpu_wait_ns)
        gb_json_number(sink, ", \"cpu_wait_ns\": ", statistics->cpu_wait_ns);
    gb_json_number(sink, ", \"p50_ns\": ", statistics->p50_ns);
    gb_json_number(sink, ", \"p95_ns\": ", statistics->p95_ns);
    gb_json_number(sink, ", \"p99_ns\": ", statistics->p99_ns);
    gb_sink_puts(sink, "}");
}

static void write_parts(gb_sink *sink, const gb_run *run) {
    gb_sink_puts(sink, ",\n  \"parts\": [");
    for (size_t i = 0; i < run->part_count; i++) {
        const gb_part *part = &run->parts[i];
        gb_sink_puts(sink, i ? ",\n    " : "\n    ");
        gb_json_string(sink, "{\"started\": ", part->started);
        write_shard(sink, ", \"shard\": ", part->shard, part->set_identity);
        gb_json_write_machine(sink, ", \"machine\": ", &part->machine);
        write_usage(sink, part->wall_ns, part->cpu_ns, part->peak_memory_bytes);
        gb_sink_puts(sink, "}");
    }
    gb_sink_puts(sink, "\n  ]");
}

static void write_solution_path(gb_sink *sink, const char *prefix, const gb_solution *solution) {
    gb_json_string(sink, prefix, solution->path);
    gb_json_bytes_unless_utf8(sink, ", \"solution_hex\": ", solution->path);
}

static void write_solution(gb_sink *sink, const gb_solution *solution,
                           const gb_standing *standing) {
    const gb_record *slowest = standing->slowest;
    write_solution_path(sink, "{\"solution\": ", solution);
    gb_json_string(sink, ", \"status\": ", gb_status_name(standing->status));
    gb_json_string(sink, ", \"message\": ", solution->message ? solution->message : "");
    gb_sink_puts(sink, ", ");
    write_tally(sink, &standing->tally);
    gb_json_string(sink, ", \"slowest_case\": ", slowest ? slowest->name : NULL);
    gb_json_number(sink, ", \"slowest_cpu_ns\": ", slowest ? slowest->cpu_ns : 0);
    if (slowest && standing->slowest_ns != slowest->cpu_ns)
        gb_json_number(sink, ", \"slowest_wall_ns\": ", standing->slowest_ns);
    gb_json_number(sink, ", \"peak_memory_bytes\": ", standing->peak_memory_bytes);
    gb_sink_puts(sink, "}");
}

static bool write_solutions(gb_sink *sink, const gb_run *run, gb_error *error) {
    gb_standing *standings = gb_run_standings(run, error);
    if (!standings)
        return false;
    gb_json_number(sink, ",\n  \"limits\": {\"time_ns\": ", run->limits.time_ns);
    gb_json_number(sink, ", \"memory_bytes\": ", run->limits.memory_bytes);
    gb_json_number(sink, ", \"output_bytes\": ", run->limits.output_bytes);
    gb_sink_puts(sink, "},\n  \"solutions\": [");
    for (size_t i = 0; i < run->solution_count; i++) {
        gb_sink_puts(sink, i ? ",\n    " : "\n    ");
        write_solution(sink, &run->solutions[i], &standings[i]);
    }
    gb_sink_puts(sink, "\n  ]");
    free(standings);
    return true;
}

static void write_checks(gb_sink *sink, const gb_checks *checks) {
    const char *const texts[][2] = {
        {", \"comparison\": ", checks->comparison}, {", \"problem\": ", checks->problem},
        {", \"checker\": ", checks->checker},       {", \"protocol\": ", checks->protocol},
        {", \"package\": ", checks->package},       {", \"sandbox\": ", checks->sandbox}};
    gb_sink_printf(sink, ",\n  \"checked\": {\"answers\": %s", checks->answers ? "true" : "false");
    for (size_t i = 0; i < GB_COUNT(texts); i++)
        if (texts[i][1])
            gb_json_string(sink, texts[i][0], texts[i][1]);
    if (checks->has_tolerance)
        gb_sink_printf(sink, ", \"tolerance\": %.15g", checks->tolerance);
    if (checks->promises)
        gb_sink_puts(sink, ", \"promises\": true");
    if (checks->update)
        gb_sink_puts(sink, ", \"update\": true");
    if (checks->outputs)
        gb_sink_puts(sink, ", \"outputs\": true");
    if (checks->files)
        gb_json_id(sink, ", \"files_id\": ", checks->files);
    if (checks->programs)
        gb_json_id(sink, ", \"programs_id\": ", checks->programs);
    const char *prefix = ", \"expect\": [";
    for (gb_status status = 0; status < GB_STATUS_COUNT; status++)
        if (checks->expected >> status & 1) {
            gb_json_string(sink, prefix, gb_status_name(status));
            prefix = ", ";
        }
    gb_sink_puts(sink, checks->expected ? "]}" : "}");
}

static void write_outcome(gb_sink *sink, const gb_outcome *outcome, const char *headline) {
    gb_sink_printf(sink, ",\n  \"passed\": %s", outcome->passed ? "true" : "false");
    gb_json_string(sink, ", \"headline\": ", headline);
    gb_sink_puts(sink, ", \"reasons\": [");
    for (const gb_reason *reason = outcome->reasons; reason; reason = reason->next) {
        gb_json_string(sink, "\n    {\"kind\": ", gb_reason_kind_name(reason->kind));
        gb_json_string(sink, ", \"message\": ", reason->message);
        gb_sink_puts(sink, reason->next ? "}," : "}\n  ");
    }
    gb_sink_puts(sink, "]");
}

void gb_json_write_opening(gb_sink *sink, const gb_run *run, const char *headline) {
    gb_json_number(sink, "{\n  \"format\": ", GB_REPORT_FORMAT);
    gb_json_string(sink, ", \"version\": ", run->version);
    gb_json_string(sink, ", \"command\": ", run->command);
    gb_json_string(sink, ", \"started\": ", run->started);
    write_outcome(sink, &run->outcome, headline);
    if (run->label)
        gb_json_string(sink, ",\n  \"label\": ", run->label);
    for (size_t i = 0; i < run->sets.count; i++)
        gb_json_string(sink, i ? ", " : ",\n  \"sets\": [", run->sets.items[i]);
    gb_sink_puts(sink, run->sets.count ? "]" : "");
}

static bool write_problems(gb_sink *sink, const gb_run *run, gb_error *error) {
    gb_buffer tallies = {0};
    bool counted = gb_run_tally_problems(run, &tallies);
    const gb_problem_tally *problems = (const gb_problem_tally *)(void *)tallies.data;
    for (size_t i = 0; i < tallies.size / sizeof *problems; i++) {
        gb_sink_puts(sink, i ? ",\n    " : ",\n  \"problems\": [\n    ");
        gb_json_string(sink, "{\"name\": ", problems[i].name);
        gb_json_number(sink, ", \"cases\": ", problems[i].tally.cases);
        gb_json_number(sink, ", \"ok\": ", problems[i].tally.by_status[GB_STATUS_OK]);
        gb_json_number(sink, ", \"failed\": ", problems[i].tally.failed);
        gb_json_number(sink, ", \"total_ns\": ", problems[i].total_ns);
        gb_sink_puts(sink, "}");
    }
    gb_sink_puts(sink, tallies.size ? "\n  ]" : "");
    gb_buffer_free(&tallies);
    return counted || gb_fail_memory(error);
}

bool gb_json_write_head(gb_sink *sink, const gb_run *run, const gb_statistics *statistics,
                        gb_error *error) {
    gb_json_write_opening(sink, run, run->outcome.headline);
    if (run->checks.stated)
        write_checks(sink, &run->checks);
    gb_json_write_machine(sink, ",\n  \"machine\": ", &run->machine);
    if (run->repeat)
        gb_json_number(sink, ",\n  \"repeat\": ", run->repeat);
    write_shard(sink, ",\n  \"shard\": ", run->shard, run->set_identity);
    write_summary(sink, run, statistics);
    if (run->part_count)
        write_parts(sink, run);
    return write_problems(sink, run, error) &&
           (!run->solution_count || write_solutions(sink, run, error));
}

static void write_window(gb_sink *sink, const char *prefix, const gb_diff *diff,
                         const char *cells) {
    gb_sink_puts(sink, prefix);
    for (size_t row = 0; row < diff->height; row++) {
        gb_sink_puts(sink, row ? ", " : "");
        gb_json_chars(sink, cells + row * diff->width, diff->width);
    }
    gb_sink_puts(sink, "]");
}

void gb_json_write_diff(gb_sink *sink, const char *prefix, const gb_diff *diff) {
    gb_sink_puts(sink, prefix);
    gb_json_number(sink, "{\"row\": ", diff->row);
    gb_json_number(sink, ", \"col\": ", diff->col);
    gb_json_number(sink, ", \"count\": ", diff->count);
    if (diff->by_checker)
        gb_sink_puts(sink, ", \"by_checker\": true");
    gb_json_number(sink, ", \"top\": ", diff->top);
    gb_json_number(sink, ", \"left\": ", diff->left);
    write_window(sink, ", \"input\": [", diff, diff->input);
    write_window(sink, ", \"expected\": [", diff, diff->expected);
    write_window(sink, ", \"actual\": [", diff, diff->actual);
    gb_sink_puts(sink, "}");
}

static void write_times(gb_sink *sink, const gb_run *run, const gb_record *record) {
    gb_json_number(sink, ", \"thread\": ", record->thread);
    gb_json_number(sink, ", \"start_ns\": ", record->start_ns);
    gb_json_number(sink, ", \"read_ns\": ", record->phase_ns[GB_PHASE_READ]);
    gb_json_number(sink, ", \"solve_ns\": ", record->phase_ns[GB_PHASE_SOLVE]);
    gb_json_number(sink, ", \"write_ns\": ", record->phase_ns[GB_PHASE_WRITE]);
    gb_json_number(sink, ", \"check_ns\": ", record->phase_ns[GB_PHASE_CHECK]);
    gb_json_number(sink, ", \"total_ns\": ", record->total_ns);
    if (record->cpu_wait_ns)
        gb_json_number(sink, ", \"cpu_wait_ns\": ", record->cpu_wait_ns);
    if (run->repeat) {
        gb_json_number(sink, ", \"min_ns\": ", record->min_ns);
        gb_json_number(sink, ", \"spread_ns\": ", record->spread_ns);
        gb_json_number(sink, ", \"elapsed_ns\": ", gb_record_elapsed_ns(record));
    }
    if (run->solution_count) {
        gb_json_number(sink, ", \"cpu_ns\": ", record->cpu_ns);
        gb_json_number(sink, ", \"peak_memory_bytes\": ", record->peak_memory_bytes);
    }
}

static void write_case(gb_sink *sink, const gb_run *run, const gb_record *record) {
    gb_json_string(sink, "{\"name\": ", record->name);
    gb_json_bytes_unless_utf8(sink, ", \"name_hex\": ", record->name);
    if (run->solution_count)
        write_solution_path(sink, ", \"solution\": ", &run->solutions[record->solution]);
    gb_json_string(sink, ", \"problem\": ", record->problem);
    gb_json_number(sink, ", \"rows\": ", record->rows);
    gb_json_number(sink, ", \"cols\": ", record->cols);
    gb_json_string(sink, ", \"status\": ", gb_status_name(record->status));
    gb_json_string(sink, ", \"message\": ", gb_record_message(record));
    if (record->group)
        gb_json_string(sink, ", \"group\": ", record->group);
    if (record->promised)
        gb_sink_puts(sink, ", \"promised\": true");
    if (record->reused)
        gb_sink_puts(sink, ", \"reused\": true");
    if (record->updated)
        gb_sink_puts(sink, ", \"updated\": true");
    gb_json_number(sink, ", \"input_bytes\": ", record->input_bytes);
    gb_json_id(sink, ", \"input_id\": ", record->input_id);
    gb_json_number(sink, ", \"output_bytes\": ", record->output_bytes);
    if (run->part_count)
        gb_json_number(sink, ", \"part\": ", record->part);
    write_times(sink, run, record);
    if (record->diff)
        gb_json_write_diff(sink, ", \"diff\": ", record->diff);
    gb_sink_puts(sink, "}");
}

static bool write_report(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_run *run = subject;
    gb_statistics statistics;
    if (!gb_run_statistics(run, &statistics, error) ||
        !gb_json_write_head(sink, run, &statistics, error))
        return false;
    gb_sink_puts(sink, ",\n  \"cases\": [");
    for (size_t i = 0; i < run->record_count; i++) {
        gb_sink_puts(sink, i ? ",\n    " : "\n    ");
        write_case(sink, run, &run->records[i]);
    }
    gb_sink_puts(sink, "\n  ]\n}\n");
    return true;
}

gb_content gb_json_report(const gb_run *run) {
    return (gb_content){write_report, run};
}
