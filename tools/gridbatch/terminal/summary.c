#include "terminal/views.h"

#include "result/outcome.h"
#include "result/statistics.h"

#include <string.h>

static void print_label(const cli_view *view, const char *label) {
    cli_print_styled(view, CLI_FAINT, "  %-9s", label);
}

static void print_counts(const cli_view *view, const gb_run *run, const gb_statistics *figures) {
    const gb_tally *tally = &figures->tally;
    fprintf(view->stream, "%zu %s%s", tally->cases, run->solution_count > 1 ? "verdict" : "case",
            gb_plural(tally->cases));
    if (run->shard.count)
        fprintf(view->stream, " in shard %u/%u", run->shard.index, run->shard.count);
    const char *separator = ": ";
    for (gb_status status = 0; status < GB_STATUS_COUNT; status++) {
        if (!tally->by_status[status])
            continue;
        fputs(separator, view->stream);
        cli_print_styled(view, cli_status_style(status), "%zu %s", tally->by_status[status],
                         gb_status_name(status));
        separator = ", ";
    }
    if (figures->reused)
        fprintf(view->stream, "; %zu reused", figures->reused);
    if (figures->updated)
        fprintf(view->stream, "; %zu updated", figures->updated);
    if (run->left_out)
        fprintf(view->stream, "; %zu other file%s left out", run->left_out,
                gb_plural(run->left_out));
    fputc('\n', view->stream);
}

static void print_speed(const cli_view *view, const gb_run *run, const gb_statistics *figures) {
    print_label(view, "wall");
    fputs(gb_duration(run->wall_ns).text, view->stream);
    if (run->repeat)
        fprintf(view->stream, " for a warm-up and %u pass%s", run->repeat,
                run->repeat == 1 ? "" : "es");
    if (figures->timed)
        fprintf(view->stream, ", %s cases/s", gb_amount(figures->cases_per_second).text);
    if (figures->timed_cells)
        fprintf(view->stream, ", %s cells/s", gb_amount(figures->cells_per_second).text);
    fputc('\n', view->stream);
}

static void print_case_times(const cli_view *view, const gb_run *run,
                             const gb_statistics *figures) {
    print_label(view, "per case");
    fprintf(view->stream, "median (p50) %s, p95 %s, p99 %s\n", gb_duration(figures->p50_ns).text,
            gb_duration(figures->p95_ns).text, gb_duration(figures->p99_ns).text);
    print_label(view, "slowest");
    cli_print_safely(view->stream, "%s, %s", gb_duration(figures->slowest->total_ns).text,
                     figures->slowest->name);
    if (run->solution_count > 1)
        cli_print_safely(view->stream, " (%s)", run->solutions[figures->slowest->solution].path);
    fputc('\n', view->stream);
}

static void print_phases(const cli_view *view, const gb_statistics *figures) {
    double sum = 0;
    for (gb_phase phase = 0; phase < GB_PHASE_COUNT; phase++)
        sum += (double)figures->phase_ns[phase];
    if (sum == 0)
        return;
    print_label(view, "phases");
    const char *separator = "";
    for (gb_phase phase = 0; phase < GB_PHASE_COUNT; phase++) {
        uint64_t ns = figures->phase_ns[phase];
        if (!ns)
            continue;
        fprintf(view->stream, "%s%s %s (%.0f%%)", separator, gb_phase_name(phase),
                gb_duration(ns).text, 100 * (double)ns / sum);
        separator = ", ";
    }
    fputc('\n', view->stream);
}

static void print_machine(const cli_view *view, const gb_run *run, const gb_statistics *figures) {
    print_label(view, "machine");
    fprintf(view->stream, "%u thread%s", run->machine.threads, gb_plural(run->machine.threads));
    if (run->part_count)
        fprintf(view->stream, " in %zu process%s", run->part_count,
                run->part_count == 1 ? "" : "es");
    cli_print_line(view->stream, ", %.0f%% busy, %s CPU, %s peak memory, %s kernel",
                   100 * figures->busy_share, gb_duration(run->cpu_ns).text,
                   gb_size(run->peak_memory_bytes).text, run->machine.kernel);
}

static void print_expectations(const cli_view *view, const gb_run *run) {
    for (size_t i = 0; run->checks.expected && !view->quiet && i < run->solution_count; i++) {
        const gb_record *met = gb_run_meets_expectation(run, i);
        if (!met)
            continue;
        cli_print_line(view->stream, "%s gets %s, as expected", run->solutions[i].path,
                       gb_status_name(met->status));
    }
    for (const gb_reason *reason = run->outcome.reasons; reason; reason = reason->next)
        if (reason->kind == GB_REASON_EXPECTATION || reason->kind == GB_REASON_FINDING)
            cli_print_message(view->stream, "", reason->message, "\n");
}

static void print_problems(cli_view view, const gb_run *run) {
    gb_document table = {0};
    gb_describe_problems(&table, run);
    view.verbose = true;
    cli_print_document(&view, &table);
    gb_document_free(&table);
}

static void print_figures(cli_view view, const gb_run *run) {
    gb_statistics figures;
    gb_error error;
    if (!gb_run_statistics(run, &figures, &error)) {
        cli_warn("no summary: %s", error.message);
        return;
    }
    if (run->solution_count && !cli_print_solutions(&view, run, &error))
        cli_warn("no table of solutions: %s", error.message);
    print_problems(view, run);
    print_counts(&view, run, &figures);
    print_speed(&view, run, &figures);
    if (figures.timed)
        print_case_times(&view, run, &figures);
    print_phases(&view, &figures);
    print_machine(&view, run, &figures);
    gb_remark starvation = gb_starvation(&figures);
    if (*starvation.text)
        cli_print_styled(&view, CLI_NOTABLE, "%s\n", starvation.text);
    if (run->checks.sandbox) {
        print_label(&view, "sandbox");
        cli_print_line(view.stream, "%s", run->checks.sandbox);
    }
}

void cli_print_run(const gb_run *run, const cli_arguments *arguments) {
    cli_view view = cli_view_of(arguments);
    cli_print_cases(&view, run);
    if (!view.quiet)
        print_figures(view, run);
    print_expectations(&view, run);
    if (view.quiet)
        return;
    cli_print_styled(&view,
                     !run->outcome.passed        ? CLI_BAD
                     : gb_run_is_unverified(run) ? CLI_NOTABLE
                                                 : CLI_GOOD,
                     "%s", run->outcome.headline);
    fputc('\n', view.stream);
}
