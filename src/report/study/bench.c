#include "report/study/bench.h"

#include "base/numbers.h"
#include "io/json_text.h"
#include "report/figures.h"
#include "report/json_write.h"

#include <math.h>
#include <stdio.h>

void gb_bench_note(gb_bench *bench, gb_configuration *configuration, size_t round,
                   const gb_set *set, const gb_run *run, const gb_run *floor) {
    double readings[GB_READING_COUNT] = {[GB_READING_WALL] = (double)run->wall_ns,
                                         [GB_READING_FLOOR] = (double)floor->wall_ns,
                                         [GB_READING_MEMORY] = (double)run->peak_memory_bytes,
                                         [GB_READING_SCAN] = (double)run->wall_ns};
    bench->cases = run->record_count;
    bench->cells = 0;
    for (size_t i = 0; i < GB_MIN(run->record_count, floor->record_count); i++) {
        const gb_record *record = &run->records[i];
        bench->cells += (uint64_t)record->rows * record->cols;
        for (int phase = 0; phase < GB_PHASE_COUNT; phase++)
            readings[phase] += (double)record->phase_ns[phase];
        /* The floor cannot read a zip's member without inflating it. */
        bool in_zip = set->cases[i].input.member;
        if (in_zip || set->cases[i].naming.input_gzip)
            readings[GB_READING_INFLATING] += fmax(
                0, (double)(record->phase_ns[GB_PHASE_READ] + record->phase_ns[GB_PHASE_CHECK]) -
                       (in_zip ? 0 : (double)floor->records[i].phase_ns[GB_PHASE_READ]));
        readings[GB_READING_LONGEST] = fmax(readings[GB_READING_LONGEST], (double)record->total_ns);
        readings[GB_READING_SCAN] = fmin(readings[GB_READING_SCAN], (double)record->start_ns);
    }
    for (size_t i = 0; i < GB_READING_COUNT; i++)
        configuration->rounds[i * bench->rounds + round] = readings[i];
}

static void take_medians(gb_bench *bench) {
    const gb_configuration *fewest = bench->configurations;
    for (gb_configuration *each = bench->configurations;
         each < bench->configurations + bench->count; each++) {
        for (size_t i = 0; i < GB_READING_COUNT; i++)
            each->median[i] = gb_quantile(each->rounds + i * bench->rounds, bench->rounds, 0.5);
        double *walls = each->rounds + GB_READING_WALL * bench->rounds;
        each->spread_ns =
            gb_quantile(walls, bench->rounds, 0.75) - gb_quantile(walls, bench->rounds, 0.25);
        if (each->kernel != fewest->kernel)
            fewest = each;
        each->speedup = fewest->median[GB_READING_WALL] / each->median[GB_READING_WALL];
        each->efficiency = each->speedup * fewest->threads / each->threads;
    }
}

static double phases_of(const gb_configuration *each) {
    return fmax(1, each->median[GB_PHASE_READ] + each->median[GB_PHASE_SOLVE] +
                       each->median[GB_PHASE_WRITE] + each->median[GB_PHASE_CHECK]);
}

static void find_limit(gb_bench *bench) {
    static const char *const names[] = {"reading", "inflating", "solving", "writing"};
    const gb_configuration *best = bench->configurations, *widest = best;
    for (const gb_configuration *each = best; each < bench->configurations + bench->count; each++) {
        best = each->median[GB_READING_WALL] < best->median[GB_READING_WALL] ? each : best;
        widest = each->threads >= widest->threads ? each : widest;
    }
    const double *took = best->median;
    const double shares[] = {
        took[GB_PHASE_READ] + took[GB_PHASE_CHECK] - took[GB_READING_INFLATING],
        took[GB_READING_INFLATING], took[GB_PHASE_SOLVE], took[GB_PHASE_WRITE]};
    size_t most = 0;
    for (size_t i = 1; i < GB_COUNT(shares); i++)
        most = shares[i] > shares[most] ? i : most;
    /* It takes longer than a thread's fair share of all cases, by far. */
    double shared_by = fmin(widest->threads, fmax(2, (double)bench->cases));
    bool one_long = widest->median[GB_READING_LONGEST] * shared_by > 1.5 * phases_of(widest) &&
                    widest->threads > 1;
    bool scanning = took[GB_READING_SCAN] > took[GB_READING_WALL] / 2;
    if (one_long && !scanning) {
        best = widest;
        took = best->median;
    }
    bench->limit = scanning ? "finding the cases" : one_long ? "one long case" : names[most];
    double share = scanning   ? took[GB_READING_SCAN] / took[GB_READING_WALL]
                   : one_long ? took[GB_READING_LONGEST] / took[GB_READING_WALL]
                              : shares[most] / phases_of(best);
    snprintf(
        bench->study.headline, sizeof bench->study.headline,
        "The run is limited by %s: %.0f%% of the %s at %u thread%s, which take%s %.1fx the floor",
        bench->limit, 100 * share, scanning || one_long ? "wall time" : "cases' time",
        best->threads, gb_plural(best->threads), best->threads == 1 ? "s" : "",
        took[GB_READING_WALL] / took[GB_READING_FLOOR]);
}

static double per_second(double count, const gb_configuration *each) {
    return count * 1e9 / each->median[GB_READING_WALL];
}

static void add_settings(gb_document *document, const gb_bench *bench) {
    static const char *const headings[] = {" Setting", ">Wall",     ">Spread",     ">Floor",
                                           ">Ratio",   ">Speed-up", ">Efficiency", ">Cases/s",
                                           ">Cells/s", ">Memory",   NULL};
    gb_document_table(document, "Settings", headings, false);
    for (const gb_configuration *each = bench->configurations;
         each < bench->configurations + bench->count; each++) {
        const double *took = each->median;
        gb_document_cell(document, "-j%u %s", each->threads, each->kernel);
        gb_document_cell(document, "%s", gb_duration((uint64_t)took[GB_READING_WALL]).text);
        gb_document_cell(document, "%.0f%%", 100 * each->spread_ns / took[GB_READING_WALL]);
        gb_document_cell(document, "%s", gb_duration((uint64_t)took[GB_READING_FLOOR]).text);
        gb_document_cell(document, "%.2fx", took[GB_READING_WALL] / took[GB_READING_FLOOR]);
        gb_document_cell(document, "%.2fx", each->speedup);
        gb_document_cell(document, "%.0f%%", 100 * each->efficiency);
        gb_document_cell(document, "%s", gb_amount(per_second((double)bench->cases, each)).text);
        gb_document_cell(document, "%s", gb_amount(per_second((double)bench->cells, each)).text);
        gb_document_cell(document, "%s", gb_size((uint64_t)took[GB_READING_MEMORY]).text);
    }
}

static void describe(gb_bench *bench) {
    static const char *const headings[] = {" Setting", ">Read", ">Solve", ">Write", ">Check", NULL};
    gb_document *document = &bench->study.document;
    const gb_configuration *first = bench->configurations, *end = first + bench->count;
    gb_document_say(document, GB_BLOCK_TEXT,
                    "%zu case%s, medians of %zu round%s. The floor is the same reads and writes "
                    "with no computing.",
                    bench->cases, gb_plural(bench->cases), bench->rounds, gb_plural(bench->rounds));
    add_settings(document, bench);
    gb_document_chart(document, "Speed-up by threads", "ratio");
    for (const gb_configuration *each = first; each < end && each->kernel == first->kernel; each++)
        gb_document_point(document, (gb_point){"ideal", "ideal", each->threads,
                                               (double)each->threads / first->threads, false});
    for (const gb_configuration *each = first; each < end; each++)
        gb_document_point(
            document, (gb_point){each->kernel, each->kernel, each->threads, each->speedup, false});
    gb_document_table(document, "Time by phase, over all threads", headings, false);
    for (const gb_configuration *each = first; each < end; each++) {
        gb_document_cell(document, "-j%u %s", each->threads, each->kernel);
        for (int phase = 0; phase < GB_PHASE_COUNT; phase++)
            gb_document_cell(document, "%s (%.0f%%)",
                             gb_duration((uint64_t)each->median[phase]).text,
                             100 * each->median[phase] / phases_of(each));
    }
}

/* The fields after "threads" and "kernel". */
static const char *const field_names[] = {
    "wall_ns",    "spread_ns",        "floor_ns",         "speedup",
    "efficiency", "cases_per_second", "cells_per_second", "peak_memory_bytes",
    "read_ns",    "solve_ns",         "write_ns",         "check_ns"};

static double field_of(const gb_bench *bench, const gb_configuration *each, size_t field) {
    const double *took = each->median;
    const double values[] = {round(took[GB_READING_WALL]),
                             round(each->spread_ns),
                             round(took[GB_READING_FLOOR]),
                             each->speedup,
                             each->efficiency,
                             per_second((double)bench->cases, each),
                             per_second((double)bench->cells, each),
                             round(took[GB_READING_MEMORY]),
                             round(took[GB_PHASE_READ]),
                             round(took[GB_PHASE_SOLVE]),
                             round(took[GB_PHASE_WRITE]),
                             round(took[GB_PHASE_CHECK])};
    return values[field];
}

void gb_bench_write_json(gb_sink *sink, const gb_bench *bench) {
    gb_json_write_machine(sink, ",\n  \"machine\": ", &bench->study.run.machine);
    gb_json_number(sink, ",\n  \"rounds\": ", bench->rounds);
    gb_json_number(sink, ", \"summary\": {\"cases\": ", bench->cases);
    gb_json_number(sink, ", \"cells\": ", bench->cells);
    gb_sink_puts(sink, "}");
    if (bench->limit)
        gb_json_keyword(sink, ", \"limited_by\": ", bench->limit);
    gb_sink_puts(sink, ",\n  \"configurations\": [");
    for (size_t i = 0; i < bench->count; i++) {
        const gb_configuration *each = &bench->configurations[i];
        gb_sink_printf(sink, "%s\n    {\"threads\": %u, \"kernel\": \"%s\"", i ? "," : "",
                       each->threads, each->kernel);
        for (size_t field = 0; field < GB_COUNT(field_names); field++)
            gb_sink_printf(sink, ", \"%s\": %.15g", field_names[field],
                           field_of(bench, each, field));
        gb_sink_puts(sink, "}");
    }
    gb_sink_puts(sink, "\n  ]");
}

unsigned gb_bench_write_csv(gb_sink *sink, const gb_bench *bench) {
    gb_sink_puts(sink, "threads,kernel");
    for (size_t field = 0; field < GB_COUNT(field_names); field++)
        gb_sink_printf(sink, ",%s", field_names[field]);
    gb_sink_puts(sink, ",message\n");
    for (const gb_configuration *each = bench->configurations;
         each < bench->configurations + bench->count; each++) {
        gb_sink_printf(sink, "%u,%s", each->threads, each->kernel);
        for (size_t field = 0; field < GB_COUNT(field_names); field++)
            gb_sink_printf(sink, ",%.15g", field_of(bench, each, field));
        gb_sink_puts(sink, ",\n");
    }
    return GB_COUNT(field_names) + 3;
}

void gb_bench_conclude(gb_bench *bench) {
    gb_study *study = &bench->study;
    study->bench = bench;
    gb_describe_run(&study->document, &study->run);
    if (study->run.outcome.reasons || study->run.outcome.lost_reason) {
        bench->count = 0;
        snprintf(study->headline, sizeof study->headline, "A run failed, so nothing was measured");
        return;
    }
    take_medians(bench);
    find_limit(bench);
    describe(bench);
}
