/* What makes a comparison less than fair. */
#include "report/study/history.h"

#include "result/outcome.h"

#include <math.h>
#include <string.h>

static void warn_if_different(gb_document *doubts, const char *what, const char *before,
                              const char *after) {
    if (strcmp(before, after) != 0)
        gb_document_say(doubts, GB_BLOCK_WARNING, "%s: %s, then %s", what, before, after);
}

/* The share of their busy time that the threads spent on a CPU; negative if that cannot be told. */
static double cpu_share(const gb_run *run) {
    double busy_ns = 0;
    for (size_t i = 0; i < run->record_count; i++)
        busy_ns += (double)gb_record_elapsed_ns(&run->records[i]);
    return run->solution_count || busy_ns < 20e6 ? -1 : fmin((double)run->cpu_ns / busy_ns, 1);
}

static void warn_of_unlike_load(gb_document *doubts, const gb_run *before, const gb_run *after) {
    double one = cpu_share(before), other = cpu_share(after);
    if (one > 0 && other > 0 && fmax(one, other) > 1.2 * fmin(one, other))
        gb_document_say(doubts, GB_BLOCK_WARNING,
                        "the load differs: cases had a CPU for %.0f%% of their time, then %.0f%%",
                        100 * one, 100 * other);
}

static void warn_of_unlike_runs(gb_document *doubts, const gb_run *before, const gb_run *after) {
    const gb_machine *one = &before->machine, *other = &after->machine;
    warn_if_different(doubts, "the machines differ in CPU", one->cpu, other->cpu);
    warn_if_different(doubts, "the machines differ in kernel", one->kernel, other->kernel);
    warn_if_different(doubts, "the machines differ in gzip library", one->gzip, other->gzip);
    if (one->threads != other->threads)
        gb_document_say(doubts, GB_BLOCK_WARNING, "the machines differ in threads: %u, then %u",
                        one->threads, other->threads);
    warn_if_different(doubts, "the commands differ", before->command, after->command);
    if (!before->repeat != !after->repeat)
        gb_document_say(doubts, GB_BLOCK_WARNING,
                        "only one run had --repeat, whose warm-up makes cases faster");
    else if (before->repeat != after->repeat)
        gb_document_say(doubts, GB_BLOCK_WARNING,
                        "the wall times cover unlike work: --repeat %u, then %u", before->repeat,
                        after->repeat);
    if (gb_run_reuses(before) || gb_run_reuses(after))
        gb_document_say(doubts, GB_BLOCK_WARNING,
                        "the wall times cover unlike work: --resume kept outputs");
    if (before->shard.index != after->shard.index || before->shard.count != after->shard.count)
        gb_document_say(doubts, GB_BLOCK_WARNING, "the runs are not of the same shard");
}

static void warn_of_unlike_checks(gb_document *doubts, const gb_run *before, const gb_run *after) {
    const char *difference = before->checks.stated && after->checks.stated
                                 ? gb_checks_difference(&before->checks, &after->checks, false)
                                 : NULL;
    if (difference)
        gb_document_say(doubts, GB_BLOCK_WARNING, "the runs differ in %s", difference);
}

static void warn_of_noise(gb_document *doubts, const gb_tracked *figure) {
    const gb_gauge *gauge = &figure->gauge;
    const char *lead = figure->measure == GB_PROBLEM_TIME ? "the time of" : "the";
    if (gauge->judgement == GB_EXCUSED)
        gb_document_say(doubts, GB_BLOCK_WARNING, "%s %s is over its limit, but may be noise: %s",
                        lead, gb_tracked_name(figure),
                        gauge->now > gauge->top
                            ? "one case makes the difference; --repeat would tell"
                            : "a run of its baseline took as much");
    if (gauge->judgement == GB_OVER_LIMIT && gauge->limit < 300 * gauge->noise)
        gb_document_say(doubts, GB_BLOCK_WARNING,
                        "%s %s moves by %.0f%% from run to run, so a limit under %.0f%% raises "
                        "false alarms",
                        lead, gb_tracked_name(figure), 100 * gauge->noise, 400 * gauge->noise);
}

void gb_history_warn(gb_history *history) {
    gb_document *doubts = &history->study.document;
    const gb_run *peer = &history->runs[history->last_peer].run, *last = gb_last_run(history);
    if (history->peers) {
        warn_of_unlike_runs(doubts, peer, last);
        warn_of_unlike_load(doubts, peer, last);
    }
    if (history->previous)
        warn_of_unlike_checks(doubts, history->previous, last);
    if (history->previous && strcmp(history->previous->started, last->started) > 0)
        gb_document_say(doubts, GB_BLOCK_WARNING,
                        "the run that is judged, %s, is older than the one before it",
                        history->runs[history->count - 1].path);
    for (size_t i = 0; i < history->figure_count; i++)
        warn_of_noise(doubts, &history->figures[i]);
}
