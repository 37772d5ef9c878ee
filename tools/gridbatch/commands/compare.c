#include "commands/commands.h"
#include "operand.h"
#include "result/statistics.h"
#include "terminal/comparison_view.h"
#include "terminal/print.h"

#include <math.h>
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

static bool passes(const gb_changes *comparison, double fail_slower) {
    for (size_t i = 0; i < comparison->group_count; i++)
        if (gb_too_slow(&comparison->groups[i], fail_slower))
            return false;
    return !comparison->changes[GB_NEWLY_FAILS] && !comparison->changes[GB_GONE];
}

int cli_compare(const cli_arguments *arguments) {
    gb_run before = {0}, after = {0};
    gb_changes comparison = {0};
    gb_error error;
    bool done = cli_load_report(arguments->operands.items[0], &before, &error) &&
                cli_load_report(arguments->operands.items[1], &after, &error) &&
                gb_compare_runs(&before, &after, &comparison, &error);
    if (done) {
        warn_of_unlike_runs(&before, &after);
        warn_of_unlike_load(&before, &after);
        cli_view view = cli_view_of(arguments);
        done = cli_print_comparison(&view, &comparison, arguments->fail_slower, &error);
    }
    int status = !done                                         ? cli_trouble(&error)
                 : passes(&comparison, arguments->fail_slower) ? CLI_EXIT_FINE
                                                               : CLI_EXIT_FAILED;
    gb_changes_free(&comparison);
    gb_run_free(&before);
    gb_run_free(&after);
    return status;
}
