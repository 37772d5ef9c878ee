#include "result/outcome.h"

#include "result/statistics.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct words {
    char text[160];
} words;

const char *gb_reason_kind_name(gb_reason_kind kind) {
    static const char *const names[GB_REASON_KIND_COUNT] = {
        "trouble",       "interrupted", "odd-shard",  "unlike-checks",
        "missing-shard", "expectation", "unfinished", "finding"};
    return names[kind];
}

void gb_run_add_reason(gb_run *run, gb_reason_kind kind, const char *format, ...) {
    char message[GB_MESSAGE_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    gb_reason **end = &run->outcome.reasons;
    for (; *end; end = &(*end)->next)
        if ((*end)->kind == kind && strcmp((*end)->message, message) == 0)
            return;
    gb_reason *added = gb_arena_allocate(&run->arena, sizeof *added);
    if (added && (added->message = gb_arena_copy(&run->arena, message, strlen(message)))) {
        added->kind = kind;
        *end = added;
    } else {
        run->outcome.lost_reason = true;
    }
}

const gb_reason *gb_run_find_reason(const gb_run *run, gb_reason_kind kind) {
    const gb_reason *reason = run->outcome.reasons;
    while (reason && reason->kind != kind)
        reason = reason->next;
    return reason;
}

size_t gb_run_reason_count(const gb_run *run) {
    size_t count = run->outcome.lost_reason;
    for (const gb_reason *reason = run->outcome.reasons; reason; reason = reason->next)
        count++;
    return count;
}

bool gb_record_fails_run(const gb_run *run, const gb_record *record) {
    if (record->promised && run->checks.promises)
        return false;
    return run->checks.expected ? record->status == GB_STATUS_ERROR
                                : gb_status_failed(record->status);
}

const gb_record *gb_run_meets_expectation(const gb_run *run, size_t solution) {
    for (const gb_record *record = run->records; record < run->records + run->record_count;
         record++)
        if (record->solution == solution && run->checks.expected >> record->status & 1)
            return record;
    return NULL;
}

uint32_t gb_run_shard_count(const gb_run *run) {
    return run->part_count ? run->parts[0].shard.count : run->shard.count;
}

/* Merging lets no shard in twice. */
size_t gb_run_missing_shards(const gb_run *run) {
    size_t present = run->part_count ? run->part_count : 1;
    return gb_run_shard_count(run) > present ? gb_run_shard_count(run) - present : 0;
}

static bool is_command(const gb_run *run, const char *name) {
    return strcmp(run->command, name) == 0;
}

bool gb_run_is_unverified(const gb_run *run) {
    if (run->checks.stated)
        return !run->checks.answers && !is_command(run, "validate") && !is_command(run, "list");
    /* The first release did not say. But a case that it solved and verified has a time for that,
     * and it solved a reused case only to verify it. */
    for (size_t i = 0; i < run->record_count; i++)
        if (run->records[i].phase_ns[run->records[i].reused ? GB_PHASE_SOLVE : GB_PHASE_CHECK])
            return false;
    return is_command(run, "run");
}

gb_status_list gb_statuses_text(unsigned statuses) {
    gb_status_list list = {""};
    for (gb_status status = 0; status < GB_STATUS_COUNT; status++) {
        size_t used = strlen(list.text);
        if (statuses >> status & 1)
            snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? " or " : "",
                     gb_status_name(status));
    }
    return list;
}

/* "12,345", and with a noun "12,345 cases". */
static words counted(size_t count, const char *noun) {
    words number;
    int size = count < 1000 ? snprintf(number.text, 32, "%zu", count)
                            : snprintf(number.text, 32, "%.26s,%03zu",
                                       counted(count / 1000, NULL).text, count % 1000);
    if (noun)
        snprintf(number.text + size, 32, " %s%s", noun, count == 1 ? "" : "s");
    return number;
}

GB_PRINTF(2, 3) static void say(gb_run *run, const char *format, ...) {
    char *headline = run->outcome.headline;
    size_t used = strlen(headline);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(headline + used, sizeof run->outcome.headline - used, format, arguments);
    va_end(arguments);
}

static size_t flawless_solutions(const gb_run *run) {
    size_t flawed = 0;
    for (size_t i = 0, last = SIZE_MAX; i < run->record_count; i++)
        if (run->records[i].status != GB_STATUS_OK && run->records[i].solution != last) {
            last = run->records[i].solution;
            flawed++;
        }
    return flawed < run->solution_count ? run->solution_count - flawed : 0;
}

static void describe_success(gb_run *run, size_t cases) {
    size_t solutions = run->solution_count;
    if (!cases)
        say(run, "No cases");
    else if (run->checks.promises)
        say(run, "All promises are kept, by %s", counted(solutions, "submission").text);
    else if (run->checks.expected && solutions > 1)
        say(run, "All %zu solutions get %s, as expected", solutions,
            gb_statuses_text(run->checks.expected).text);
    else if (run->checks.expected)
        say(run, "The solution gets %s, as expected", gb_statuses_text(run->checks.expected).text);
    else if (is_command(run, "list"))
        say(run, "%s listed, not verified", counted(cases, NULL).text);
    else if (gb_run_is_unverified(run))
        say(run, "%s solved, not verified", counted(cases, NULL).text);
    else if (solutions > 1)
        say(run, "All %zu solutions passed every case", solutions);
    else if (cases > 1)
        say(run, "All %s passed", counted(cases, "case").text);
    else
        say(run, "The one case passed");
}

static void describe_failure(gb_run *run, const gb_tally *tally, size_t failing) {
    static const char *const leads[GB_REASON_KIND_COUNT] = {
        [GB_REASON_TROUBLE] = "The run could not be completed",
        [GB_REASON_INTERRUPTED] = "Interrupted",
        [GB_REASON_ODD_SHARD] = "A shard is doubled or foreign",
        [GB_REASON_UNLIKE_CHECKS] = "The merged runs checked different things",
        [GB_REASON_EXPECTATION] = "Not as expected"};
    const char *lead = NULL;
    for (const gb_reason *reason = run->outcome.reasons; reason && !lead; reason = reason->next)
        lead = leads[reason->kind];
    words all = counted(tally->cases, run->solution_count > 1 ? "verdict" : "case");
    size_t skipped = tally->by_status[GB_STATUS_SKIPPED];
    if (gb_run_find_reason(run, GB_REASON_MISSING_SHARD))
        say(run, "%s missing. ", counted(gb_run_missing_shards(run), "shard").text);
    if (lead)
        say(run, "%s. ", lead);
    if (run->checks.promises && (failing || gb_run_find_reason(run, GB_REASON_FINDING)))
        say(run, "Not every submission is shown to keep its promise");
    else if (failing && run->solution_count > 1 && !run->checks.expected)
        say(run, "%zu of %zu solutions passed every case", flawless_solutions(run),
            run->solution_count);
    else if (failing)
        say(run, "%s of %s failed", counted(failing, NULL).text, all.text);
    else if (skipped)
        say(run, "%s of %s not reached", counted(skipped, NULL).text, all.text);
    else
        say(run, "%s of %s ok", counted(tally->by_status[GB_STATUS_OK], NULL).text, all.text);
}

void gb_run_settle(gb_run *run) {
    gb_tally tally = {0};
    size_t failing = 0;
    for (size_t i = 0; i < run->record_count; i++) {
        gb_tally_add(&tally, run->records[i].status);
        failing += gb_record_fails_run(run, &run->records[i]);
    }
    /* An empty share proves nothing, and is no error. */
    for (size_t i = 0; run->checks.expected && tally.cases && i < run->solution_count; i++)
        if (!gb_run_meets_expectation(run, i))
            gb_run_add_reason(run, GB_REASON_EXPECTATION, "%s gets %s on no case, but should",
                              run->solutions[i].path, gb_statuses_text(run->checks.expected).text);
    gb_outcome *outcome = &run->outcome;
    size_t skipped = tally.by_status[GB_STATUS_SKIPPED];
    if (skipped && !run->checks.expected && !failing && !outcome->reasons)
        gb_run_add_reason(run, GB_REASON_UNFINISHED, "%s not reached",
                          counted(skipped, "case").text);
    outcome->passed = !failing && !outcome->reasons && !outcome->lost_reason;
    outcome->headline[0] = '\0';
    if (outcome->passed)
        describe_success(run, tally.cases);
    else
        describe_failure(run, &tally, failing);
    if (run->shard.count > 1)
        say(run, " (only shard %u of %u)", run->shard.index, run->shard.count);
}

static bool same_text(const char *one, const char *other) {
    return one && other ? strcmp(one, other) == 0 : one == other;
}

const char *gb_checks_difference(const gb_checks *one, const gb_checks *other, bool programs) {
    if (one->answers != other->answers)
        return "whether answers were verified";
    if (one->update != other->update)
        return "--update";
    if (one->outputs != other->outputs)
        return "--outputs";
    if (one->has_tolerance != other->has_tolerance || one->tolerance != other->tolerance)
        return "the tolerance";
    if (!same_text(one->comparison, other->comparison) ||
        !same_text(one->protocol, other->protocol))
        return "the comparison";
    if (!same_text(one->problem, other->problem))
        return "the problem";
    if (one->expected != other->expected)
        return "--expect";
    if (programs && one->files != other->files)
        return "the expected files, the validator's flags or the stored outputs";
    return programs && one->programs != other->programs ? "the content of a solution or the checker"
                                                        : NULL;
}
