#include "operand.h"
#include "session.h"
#include "signals.h"
#include "terminal/comparison_view.h"
#include "terminal/document_view.h"
#include "terminal/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void warn_if_different(const char *what, const char *before, const char *after) {
    if (strcmp(before, after) != 0)
        cli_warn("warning: %s: %s, then %s", what, before, after);
}

/* The share of their busy time that the threads spent on a CPU; negative if that cannot be told. */
static double cpu_share(const gb_run *run) {
    double busy_ns = 0;
    for (size_t i = 0; i < run->record_count; i++)
        busy_ns += (double)gb_record_elapsed_ns(&run->records[i]);
    return run->solution_count || busy_ns < 20e6 ? -1 : fmin((double)run->cpu_ns / busy_ns, 1);
}

static void warn_of_unlike_load(const gb_run *before, const gb_run *after) {
    double one = cpu_share(before), other = cpu_share(after);
    if (one > 0 && other > 0 && fmax(one, other) > 1.2 * fmin(one, other))
        cli_warn("warning: the load differs: cases had a CPU for %.0f%% of their time, then %.0f%%",
                 100 * one, 100 * other);
}

static void warn_of_unlike_runs(const gb_run *before, const gb_run *after) {
    const gb_machine *one = &before->machine, *other = &after->machine;
    warn_if_different("the machines differ in CPU", one->cpu, other->cpu);
    warn_if_different("the machines differ in kernel", one->kernel, other->kernel);
    warn_if_different("the machines differ in gzip library", one->gzip, other->gzip);
    if (one->threads != other->threads)
        cli_warn("warning: the machines differ in threads: %u, then %u", one->threads,
                 other->threads);
    warn_if_different("the commands differ", before->command, after->command);
    if (!before->repeat != !after->repeat)
        cli_warn("warning: only one run had --repeat, whose warm-up makes cases faster");
    if (before->shard.index != after->shard.index || before->shard.count != after->shard.count)
        cli_warn("warning: the runs are not of the same shard");
}

static void warn_of_doubt(const gb_history *history) {
    const gb_run *before = &history->runs[history->count - 2].run,
                 *after = &history->runs[history->count - 1].run;
    warn_of_unlike_runs(before, after);
    warn_of_unlike_load(before, after);
    for (const gb_shift *shift = history->shifts; shift < history->shifts + GB_MEASURE_COUNT;
         shift++)
        if (gb_shift_over_limit(shift) && !gb_shift_fails(shift))
            cli_warn("warning: the %s is over its limit, but the earlier runs vary as much",
                     shift == &history->shifts[GB_WALL] ? "wall time" : "peak memory");
}

static bool present(const cli_arguments *arguments, gb_history *history, gb_error *error) {
    gb_study *study = &history->study;
    cli_view view = cli_view_of(arguments);
    warn_of_doubt(history);
    gb_history_offer_data(history);
    gb_history_describe_runs(history);
    if (!view.quiet)
        cli_print_document(&view, &study->document);
    if (!cli_print_comparison(&view, history, error))
        return false;
    /* Under --quiet, cases and problems have had their lines. */
    bool gated =
        gb_shift_fails(&history->shifts[GB_WALL]) || gb_shift_fails(&history->shifts[GB_MEMORY]);
    for (const gb_reason *reason = study->run.outcome.reasons; reason && (gated || !view.quiet);
         reason = reason->next)
        cli_print_styled(&view, CLI_BAD, "%s\n", reason->message);
    return gb_history_describe_cases(history, error);
}

int cli_compare(const cli_arguments *arguments) {
    gb_error error;
    size_t count = arguments->operands.count;
    gb_stored_run *runs = calloc(count, sizeof *runs);
    gb_history history = {.runs = runs,
                          .count = count,
                          .fail_slower = arguments->fail_slower,
                          .shifts = {{.limit = arguments->fail_wall},
                                     {.limit = -1},
                                     {.limit = -1},
                                     {.limit = arguments->fail_memory}}};
    gb_run *outcome = &history.study.run;
    const gb_gate gate = {.read = arguments->operands};
    gb_reports reports = {0};
    bool done = cli_add_reports(arguments, &reports, &error) &&
                gb_reports_set_aside(&reports, &gate, &error) &&
                gb_reports_check(&reports, &gate, &error) && (runs || gb_fail_memory(&error)) &&
                gb_run_begin(outcome, "compare", 1, &error);
    outcome->label = arguments->label;
    for (size_t i = 0; done && i < count; i++)
        done = cli_load_report(runs[i].path = arguments->operands.items[i], &runs[i].run, &error);
    done = done && gb_history_weigh(&history, &error) && present(arguments, &history, &error);
    if (done)
        cli_catch_interrupts();
    int status = done ? cli_conclude(arguments, &reports, &gate, outcome) : cli_trouble(&error);
    gb_history_free(&history);
    for (size_t i = 0; runs && i < count; i++)
        gb_run_free(&runs[i].run);
    free(runs);
    gb_buffer_free(&reports.files);
    return status;
}
