#include "report/study/bench.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "io/json_text.h"
#include "io/stage.h"
#include "report/figures.h"
#include "report/json_write.h"
#include "result/outcome.h"

#include <math.h>

void gb_bench_note(gb_bench *bench, gb_configuration *configuration, size_t round,
                   const gb_set *set, const gb_run *run, const gb_run *floor) {
    double readings[GB_READING_COUNT] = {[GB_READING_WALL] = (double)run->wall_ns,
                                         [GB_READING_FLOOR] = (double)floor->wall_ns,
                                         [GB_READING_MEMORY] = (double)run->peak_memory_bytes,
                                         [GB_READING_SCAN] = (double)run->wall_ns};
    bench->cases = run->record_count;
    bench->cells = 0;
    const char *longest = "";
    for (size_t i = 0; i < GB_MIN(run->record_count, floor->record_count); i++) {
        const gb_record *record = &run->records[i];
        bench->cells += (uint64_t)record->rows * record->cols;
        for (int phase = 0; phase < GB_PHASE_COUNT; phase++)
            readings[phase] += (double)record->phase_ns[phase];
        /* The floor cannot read a zip's member without inflating it. */
        const gb_inner_file *member = set->cases[i].input.member;
        bool in_zip = member && member->has_checksum;
        if (in_zip || set->cases[i].naming.input_packing)
            readings[GB_READING_INFLATING] += fmax(
                0, (double)(record->phase_ns[GB_PHASE_READ] + record->phase_ns[GB_PHASE_CHECK]) -
                       (in_zip ? 0 : (double)floor->records[i].phase_ns[GB_PHASE_READ]));
        double working_ns = (double)record->total_ns - (double)record->cpu_wait_ns;
        if (working_ns > readings[GB_READING_LONGEST]) {
            readings[GB_READING_LONGEST] = working_ns;
            longest = record->name;
        }
        readings[GB_READING_BUSY] += (double)record->total_ns;
        readings[GB_READING_CPU_WAIT] += (double)record->cpu_wait_ns;
        readings[GB_READING_SCAN] = fmin(readings[GB_READING_SCAN], (double)record->start_ns);
    }
    for (size_t i = 0; i < GB_READING_COUNT; i++)
        configuration->rounds[i * bench->rounds + round] = readings[i];
    configuration->longest_case = gb_document_keep(&bench->study.document, longest);
}

static void take_medians(gb_bench *bench) {
    const gb_configuration *fewest = bench->configurations;
    for (gb_configuration *each = bench->configurations;
         each < bench->configurations + bench->count; each++) {
        for (size_t i = 0; i < GB_READING_COUNT; i++)
            each->median[i] = gb_quantile(each->rounds + i * bench->rounds, bench->finished, 0.5);
        double *walls = each->rounds + GB_READING_WALL * bench->rounds;
        each->spread_ns =
            gb_quantile(walls, bench->finished, 0.75) - gb_quantile(walls, bench->finished, 0.25);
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

static double wall_of(const gb_configuration *each) {
    return each->median[GB_READING_WALL];
}

/* The setting with the same kernel and the fewest threads. */
static const gb_configuration *narrowest_like(const gb_bench *bench, const gb_configuration *each) {
    while (each > bench->configurations && each[-1].kernel == each->kernel)
        each--;
    return each;
}

static const gb_configuration *widest_like(const gb_bench *bench, const gb_configuration *each) {
    while (each + 1 < bench->configurations + bench->count && each[1].kernel == each->kernel)
        each++;
    return each;
}

/* More threads than CPUs help only a run that waits, and then they help a lot. */
static double handicapped(const gb_bench *bench, const gb_configuration *each) {
    return wall_of(each) * (each->threads > bench->cpus ? 1.25 : 1);
}

/* The fewest threads that come near the fastest setting, or within its spread. */
static const gb_configuration *choose_best(const gb_bench *bench) {
    const gb_configuration *fastest = bench->configurations;
    for (const gb_configuration *each = fastest; each < bench->configurations + bench->count;
         each++)
        fastest = handicapped(bench, each) < handicapped(bench, fastest) ? each : fastest;
    double leeway = fmin(fmax(0.05, fastest->spread_ns / wall_of(fastest)), 0.15);
    const gb_configuration *best = narrowest_like(bench, fastest);
    while (wall_of(best) > (1 + leeway) * wall_of(fastest))
        best++;
    return best;
}

static void advise(const gb_bench *bench, gb_buffer *line) {
    const gb_configuration *best = bench->best, *narrowest = narrowest_like(bench, best),
                           *widest = widest_like(bench, best);
    gb_buffer_printf(line, "Use -j%u", best->threads);
    if (bench->configurations->kernel != bench->configurations[bench->count - 1].kernel)
        gb_buffer_printf(line, " with the %s kernel", best->kernel);
    if (narrowest == widest)
        gb_buffer_printf(line, ", the only count tried");
    if (best != narrowest)
        gb_buffer_printf(line, ": it is %.2fx as fast as -j%u", best->speedup, narrowest->threads);
    if (best != widest)
        gb_buffer_printf(line, "%s -j%u takes %.2fx its time", best == narrowest ? ":" : ", and",
                         widest->threads, wall_of(widest) / wall_of(best));
    if (widest->threads > bench->cpus)
        gb_buffer_printf(line, " (on %u CPU%s)", bench->cpus, gb_plural(bench->cpus));
    gb_buffer_printf(line, ". ");
}

/* More threads than CPUs wait for each other. Only the waiting beyond that is others' doing. */
static bool is_starved(const gb_bench *bench, const gb_configuration *each) {
    double own_share = fmin(1, bench->cpus / fmin(each->threads, (double)bench->cases));
    double busy_ns = each->median[GB_READING_BUSY];
    return gb_is_starved(own_share * busy_ns,
                         each->median[GB_READING_CPU_WAIT] - (1 - own_share) * busy_ns);
}

static bool blame_machine(gb_bench *bench, gb_buffer *line) {
    const gb_configuration *each = bench->best, *widest = widest_like(bench, each);
    while (each < widest && !is_starved(bench, each))
        each++;
    if (!is_starved(bench, each))
        return false;
    bench->limit = "a busy machine";
    bench->study.doubtful = true;
    gb_buffer_printf(line,
                     "%s: at -j%u a thread got %.0f%% of a CPU, so measure again on a quiet one",
                     bench->limit, each->threads,
                     100 * (1 - each->median[GB_READING_CPU_WAIT] / each->median[GB_READING_BUSY]));
    return true;
}

static bool blame_finding(gb_bench *bench, gb_buffer *line) {
    double share = bench->best->median[GB_READING_SCAN] / wall_of(bench->best);
    if (share <= 0.5)
        return false;
    bench->limit = "finding the cases";
    gb_buffer_printf(line, "%s: %.0f%% of the wall time", bench->limit, 100 * share);
    return true;
}

/* Cases are timed where the fewest threads disturb each other. Of equal ones, none is long. */
static bool blame_one_case(gb_bench *bench, gb_buffer *line) {
    const gb_configuration *narrowest = narrowest_like(bench, bench->best);
    const double *took = narrowest->median;
    double longest = took[GB_READING_LONGEST], share = longest / wall_of(bench->best);
    double others = took[GB_READING_BUSY] - took[GB_READING_CPU_WAIT] - longest;
    if (widest_like(bench, bench->best)->threads == 1 || share < 0.7 ||
        longest * (double)(bench->cases - 1) < 2 * others)
        return false;
    bench->limit = "one long case";
    bench->study.named = narrowest->longest_case;
    gb_buffer_printf(line, "%s, which takes %.0f%% of the wall time", bench->limit,
                     100 * fmin(share, 1));
    return true;
}

static void blame_phase(gb_bench *bench, gb_buffer *line) {
    static const char *const names[] = {"reading", "inflating", "solving", "writing"};
    const double *took = bench->best->median;
    const double shares[] = {
        took[GB_PHASE_READ] + took[GB_PHASE_CHECK] - took[GB_READING_INFLATING],
        took[GB_READING_INFLATING], took[GB_PHASE_SOLVE], took[GB_PHASE_WRITE]};
    size_t most = 0;
    for (size_t i = 1; i < GB_COUNT(shares); i++)
        most = shares[i] > shares[most] ? i : most;
    bench->limit = names[most];
    gb_buffer_printf(line, "%s: %.0f%% of the cases' time, in a run of %.1fx the floor",
                     bench->limit, 100 * shares[most] / phases_of(bench->best),
                     wall_of(bench->best) / took[GB_READING_FLOOR]);
}

static void answer(gb_bench *bench) {
    gb_buffer line = {0};
    bench->best = choose_best(bench);
    if (bench->finished < bench->rounds)
        gb_buffer_printf(&line, "%zu of %zu rounds finished. ", bench->finished, bench->rounds);
    advise(bench, &line);
    gb_buffer_printf(&line, "The run is limited by ");
    if (!blame_machine(bench, &line) && !blame_finding(bench, &line) &&
        !blame_one_case(bench, &line))
        blame_phase(bench, &line);
    if (!(bench->study.document.failed |= line.failed))
        gb_study_say(&bench->study, "%s", line.data);
    gb_buffer_free(&line);
}

static double per_second(double count, const gb_configuration *each) {
    return count * 1e9 / each->median[GB_READING_WALL];
}

static void add_settings(gb_document *document, const gb_bench *bench) {
    static const char *const headings[] = {" Setting", " Advice",  ">Wall",     ">Spread",
                                           ">Floor",   ">Ratio",   ">Speed-up", ">Efficiency",
                                           ">Cases/s", ">Cells/s", ">Memory",   NULL};
    gb_document_table(document, "Settings", headings, false);
    for (const gb_configuration *each = bench->configurations;
         each < bench->configurations + bench->count; each++) {
        const double *took = each->median;
        gb_document_cell(document, "-j%u %s", each->threads, each->kernel);
        gb_document_cell(document, "%s", each == bench->best ? "use this" : "");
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
                    bench->cases, gb_plural(bench->cases), bench->finished,
                    gb_plural(bench->finished));
    const gb_configuration *narrowest = narrowest_like(bench, bench->best);
    gb_document_say(document, GB_BLOCK_QUOTE, "The longest case is %s, with %s.",
                    narrowest->longest_case,
                    gb_duration((uint64_t)narrowest->median[GB_READING_LONGEST]).text);
    add_settings(document, bench);
    gb_document_chart(document, "Speed-up by threads", "ratio", 0, 0);
    for (const gb_configuration *each = first; each < end && each->kernel == first->kernel; each++)
        gb_document_point(document, (gb_point){.series = "ideal",
                                               .label = "ideal",
                                               .x = each->threads,
                                               .y = fmin(each->threads, bench->cpus) /
                                                    fmin(first->threads, bench->cpus)});
    for (const gb_configuration *each = first; each < end; each++)
        gb_document_point(document, (gb_point){.series = each->kernel,
                                               .label = each->kernel,
                                               .x = each->threads,
                                               .y = each->speedup});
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
    "wall_ns",          "spread_ns",        "floor_ns",          "speedup", "efficiency",
    "cases_per_second", "cells_per_second", "peak_memory_bytes", "read_ns", "solve_ns",
    "write_ns",         "check_ns",         "cpu_wait_ns"};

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
                             round(took[GB_PHASE_CHECK]),
                             round(took[GB_READING_CPU_WAIT])};
    return values[field];
}

void gb_bench_write_json(gb_sink *sink, const gb_bench *bench) {
    gb_json_write_machine(sink, ",\n  \"machine\": ", &bench->study.run.machine);
    gb_json_number(sink, ",\n  \"rounds\": ", bench->finished);
    gb_json_number(sink, ", \"summary\": {\"cases\": ", bench->cases);
    gb_json_number(sink, ", \"cells\": ", bench->cells);
    gb_sink_puts(sink, "}");
    if (bench->best) {
        gb_json_number(sink, ",\n  \"best\": {\"threads\": ", bench->best->threads);
        gb_json_string(sink, ", \"kernel\": ", bench->best->kernel);
        gb_json_keyword(sink, "}, \"limited_by\": ", bench->limit);
        gb_json_string(sink,
                       ", \"longest_case\": ", narrowest_like(bench, bench->best)->longest_case);
    }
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
    gb_describe_run(&study->document, &study->run);
    bool failed =
        gb_run_find_reason(&study->run, GB_REASON_FINDING) || study->run.outcome.lost_reason;
    if (failed || !bench->finished) {
        bench->count = bench->finished = 0;
        gb_study_say(study, "%s, so nothing was measured",
                     failed ? "a run failed" : "no round finished");
        return;
    }
    take_medians(bench);
    answer(bench);
    describe(bench);
}
