/* What makes a comparison less than fair. */
#include "report/study/history.h"

#include "result/outcome.h"

#include <math.h>
#include <string.h>

static void warn_if_different(gb_document *doubts, const char *what, const char *before,
                              const char *after) {
    if (strcmp(before, after) != 0)
        gb_document_say(doubts, GB_BLOCK_QUOTE, "%s: %s, then %s", what, before, after);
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
        gb_document_say(doubts, GB_BLOCK_QUOTE,
                        "the load differs: cases had a CPU for %.0f%% of their time, then %.0f%%",
                        100 * one, 100 * other);
}

static void warn_of_unlike_runs(gb_document *doubts, const gb_run *before, const gb_run *after) {
    const gb_machine *one = &before->machine, *other = &after->machine;
    warn_if_different(doubts, "the machines differ in CPU", one->cpu, other->cpu);
    warn_if_different(doubts, "the machines differ in kernel", one->kernel, other->kernel);
    warn_if_different(doubts, "the machines differ in gzip library", one->gzip, other->gzip);
    if (one->threads != other->threads)
        gb_document_say(doubts, GB_BLOCK_QUOTE, "the machines differ in threads: %u, then %u",
                        one->threads, other->threads);
    warn_if_different(doubts, "the commands differ", before->command, after->command);
    if (!before->repeat != !after->repeat)
        gb_document_say(doubts, GB_BLOCK_QUOTE,
                        "only one run had --repeat, whose warm-up makes cases faster");
    else if (before->repeat != after->repeat)
        gb_document_say(doubts, GB_BLOCK_QUOTE,
                        "the wall times cover unlike work: --repeat %u, then %u", before->repeat,
                        after->repeat);
    if (gb_run_reuses(before) || gb_run_reuses(after))
        gb_document_say(doubts, GB_BLOCK_QUOTE,
                        "the wall times cover unlike work: --resume kept outputs");
    if (before->shard.index != after->shard.index || before->shard.count != after->shard.count)
        gb_document_say(doubts, GB_BLOCK_QUOTE, "the runs are not of the same shard");
}

static void warn_of_unlike_checks(gb_document *doubts, const gb_run *before, const gb_run *after) {
    const char *difference = gb_run_is_unverified(before) != gb_run_is_unverified(after)
                                 ? "whether answers were verified"
                             : before->checks.stated && after->checks.stated
                                 ? gb_checks_difference(&before->checks, &after->checks, false)
                                 : NULL;
    if (difference)
        gb_document_say(doubts, GB_BLOCK_QUOTE, "the runs differ in %s", difference);
}

bool gb_history_find_doubts(gb_history *history, gb_error *error) {
    gb_document *doubts = &history->doubts;
    const gb_run *before = &history->runs[history->last_peer].run,
                 *after = &history->runs[history->count - 1].run;
    warn_of_unlike_runs(doubts, before, after);
    warn_of_unlike_checks(doubts, &history->runs[history->count - 2].run, after);
    warn_of_unlike_load(doubts, before, after);
    for (const gb_shift *shift = history->shifts; shift < history->shifts + GB_MEASURE_COUNT;
         shift++)
        if (gb_shift_over_limit(shift) && !gb_shift_fails(shift))
            gb_document_say(doubts, GB_BLOCK_QUOTE,
                            "the %s is over its limit, but the earlier runs vary as much",
                            shift == &history->shifts[GB_WALL] ? "wall time" : "peak memory");
    if (history->fail_slower >= 0 && !history->changes.group_count)
        gb_document_say(doubts, GB_BLOCK_QUOTE, "--fail-slower has no case with a time to compare");
    return !doubts->failed || gb_fail_memory(error);
}
