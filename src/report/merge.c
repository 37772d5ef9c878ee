#include "report/merge.h"

#include "base/numbers.h"
#include "base/text.h"
#include "result/outcome.h"

#include <stdlib.h>
#include <string.h>

size_t gb_part_count(const gb_run *run) {
    return GB_MAX(run->part_count, 1);
}

gb_part gb_part_at(const gb_run *run, size_t index) {
    if (run->part_count)
        return run->parts[index];
    gb_part part = {.machine = run->machine,
                    .wall_ns = run->wall_ns,
                    .cpu_ns = run->cpu_ns,
                    .peak_memory_bytes = run->peak_memory_bytes,
                    .shard = run->shard,
                    .set_identity = run->set_identity};
    memcpy(part.started, run->started, sizeof part.started);
    return part;
}

static const char *common_text(const char *so_far, const char *next) {
    return !so_far || strcmp(so_far, next) == 0 ? next : "mixed";
}

/* Parts are taken to have run side by side, as shards do. */
static void add_part(gb_run *merged, gb_part part) {
    if (!merged->part_count || strcmp(part.started, merged->started) < 0)
        memcpy(merged->started, part.started, sizeof merged->started);
    merged->parts[merged->part_count++] = part;
    merged->machine.cpu = common_text(merged->machine.cpu, part.machine.cpu);
    merged->machine.kernel = common_text(merged->machine.kernel, part.machine.kernel);
    merged->machine.gzip = common_text(merged->machine.gzip, part.machine.gzip);
    if (part.machine.host)
        merged->machine.host = common_text(merged->machine.host, part.machine.host);
    merged->machine.threads += part.machine.threads;
    merged->wall_ns = GB_MAX(merged->wall_ns, part.wall_ns);
    merged->cpu_ns += part.cpu_ns;
    merged->peak_memory_bytes = GB_MAX(merged->peak_memory_bytes, part.peak_memory_bytes);
}

static uint32_t add_solution(gb_run *merged, const gb_solution *solution) {
    uint32_t index = 0;
    while (index < merged->solution_count &&
           strcmp(merged->solutions[index].path, solution->path) != 0)
        index++;
    if (index == merged->solution_count)
        merged->solutions[merged->solution_count++] = *solution;
    else if (!merged->solutions[index].message)
        merged->solutions[index].message = solution->message;
    return index;
}

/* `renumbered` has room for the run's solutions. */
static void add_run(gb_run *merged, gb_run *run, uint32_t *renumbered) {
    for (size_t i = 0; i < run->solution_count; i++)
        renumbered[i] = add_solution(merged, &run->solutions[i]);
    for (size_t i = 0; i < run->record_count; i++) {
        gb_record *record = &merged->records[merged->record_count++];
        *record = run->records[i];
        record->part += (uint32_t)merged->part_count;
        record->solution = renumbered[record->solution];
    }
    free(run->records);
    run->records = NULL;
    run->record_count = 0;

    merged->version = common_text(merged->version, run->version);
    merged->command = common_text(merged->command, run->command);
    if (run->label)
        merged->label = common_text(merged->label, run->label);
    if (!merged->sets.count)
        merged->sets = run->sets;
    merged->repeat = merged->part_count ? GB_MIN(merged->repeat, run->repeat) : run->repeat;
    /* Each shard looks at the whole set, and so counts the same files. */
    merged->left_out =
        gb_part_at(run, 0).shard.count ? run->left_out : merged->left_out + run->left_out;
    merged->limits = run->limits;
    for (size_t i = 0; i < gb_part_count(run); i++)
        add_part(merged, gb_part_at(run, i));
}

static bool fits_with(const gb_stored_run *stored, const gb_stored_run *first, gb_error *error) {
    if (!stored->run.solution_count != !first->run.solution_count)
        return gb_fail(error, GB_ERROR_USAGE,
                       "%s and %s cannot be merged: only one of them ran solutions", first->path,
                       stored->path);
    const gb_limits *own = &stored->run.limits, *usual = &first->run.limits;
    if (own->time_ns != usual->time_ns || own->memory_bytes != usual->memory_bytes ||
        own->output_bytes != usual->output_bytes)
        return gb_fail(error, GB_ERROR_USAGE,
                       "%s and %s cannot be merged: their solutions ran under different limits",
                       first->path, stored->path);
    return true;
}

static bool make_room(gb_run *merged, const gb_stored_run *stored, size_t count,
                      uint32_t **renumbered, gb_error *error) {
    size_t records = 1, parts = 0, solutions = 1;
    for (size_t i = 0; i < count; i++) {
        if (!fits_with(&stored[i], stored, error))
            return false;
        records += stored[i].run.record_count;
        parts += gb_part_count(&stored[i].run);
        solutions += stored[i].run.solution_count;
    }
    merged->records = calloc(records, sizeof *merged->records);
    merged->parts = gb_arena_allocate(&merged->arena, parts * sizeof *merged->parts);
    merged->solutions = gb_arena_allocate(&merged->arena, solutions * sizeof *merged->solutions);
    *renumbered = gb_arena_allocate(&merged->arena, solutions * sizeof **renumbered);
    return (merged->records && merged->parts && merged->solutions && *renumbered) ||
           gb_fail_memory(error);
}

static int order_records(const void *left, const void *right) {
    const gb_record *one = left, *other = right;
    if (one->solution != other->solution)
        return GB_ORDER(one->solution, other->solution);
    int order = gb_natural_order(one->name, other->name);
    return order ? order : GB_ORDER(one->part, other->part);
}

/* Shards by their index, whole runs as they were given, and the rejected last. */
static int order_stored(const void *left, const void *right) {
    const gb_stored_run *one = left, *other = right;
    if (one->rejected != other->rejected)
        return GB_ORDER(one->rejected, other->rejected);
    return GB_ORDER(gb_part_at(&one->run, 0).shard.index, gb_part_at(&other->run, 0).shard.index);
}

/* What the shards together may yet make up for is worked out anew. Every other reason stays. */
static void carry_reasons(gb_run *findings, const gb_run *run) {
    for (const gb_reason *reason = run->outcome.reasons; reason; reason = reason->next) {
        bool is_shard = gb_part_at(run, 0).shard.count;
        bool is_worked_out = reason->kind == GB_REASON_UNFINISHED ||
                             (is_shard && (reason->kind == GB_REASON_MISSING_SHARD ||
                                           reason->kind == GB_REASON_EXPECTATION));
        if (!is_worked_out)
            gb_run_add_reason(findings, reason->kind, "%s", reason->message);
    }
    findings->outcome.lost_reason |= run->outcome.lost_reason;
}

static bool has_ok_case(const gb_run *run, bool counts_reused) {
    for (size_t i = 0; i < run->record_count; i++)
        if (run->records[i].status == GB_STATUS_OK && (counts_reused || !run->records[i].reused))
            return true;
    return false;
}

/* In a report of version 0.1.0, only the cases show this. */
static const gb_stored_run *find_verifying(const gb_stored_run *stored, size_t count,
                                           bool verifying) {
    for (size_t i = 0; i < count; i++)
        if ((stored[i].run.checks.stated || has_ok_case(&stored[i].run, true)) &&
            gb_run_is_unverified(&stored[i].run) != verifying)
            return &stored[i];
    return NULL;
}

/* Machines may differ in what they can enforce, and a merged run claims no more than all did. */
static const char *common_sandbox(const gb_stored_run *stored, size_t count) {
    const char *first = stored->run.checks.sandbox;
    for (size_t i = 1; i < count; i++) {
        const char *own = stored[i].run.checks.sandbox;
        if (own && first ? strcmp(own, first) != 0 : own != first)
            return "mixed";
    }
    return first;
}

/* Whole runs may differ in all but --expect, which changes what their verdicts mean. */
static gb_checks common_checks(const gb_stored_run *stored, size_t count, gb_run *findings) {
    const gb_stored_run *model = stored;
    while (model < stored + count - 1 && !model->run.checks.stated)
        model++;
    gb_checks common = model->run.checks;
    for (const gb_stored_run *each = stored; each < stored + count; each++) {
        const gb_checks *own = &each->run.checks, *usual = &model->run.checks;
        const char *difference = own->stated ? gb_checks_difference(own, usual, true) : NULL;
        if (own->expected != usual->expected)
            difference = "--expect";
        common.stated &= own->stated;
        if (!difference)
            continue;
        gb_shard shard = gb_part_at(&each->run, 0).shard;
        if (shard.count)
            gb_run_add_reason(findings, GB_REASON_UNLIKE_CHECKS,
                              "%s: shard %u/%u checked other things than %s: they differ in %s",
                              each->path, shard.index, shard.count, model->path, difference);
        else if (own->expected != usual->expected)
            gb_run_add_reason(findings, GB_REASON_UNLIKE_CHECKS, "%s and %s differ in --expect",
                              each->path, model->path);
        common = (gb_checks){.stated = common.stated,
                             .answers = common.answers && own->answers,
                             .comparison = "mixed",
                             .expected = own->expected == common.expected ? own->expected : 0};
    }
    const gb_stored_run *with = find_verifying(stored, count, true),
                        *without = find_verifying(stored, count, false);
    if (common.stated || !with || !without)
        return common;
    /* That version left no trace of verifying a program's reused outputs. */
    bool is_certain =
        without->run.checks.stated || has_ok_case(&without->run, !without->run.solution_count);
    if (is_certain && gb_part_at(&without->run, 0).shard.count)
        gb_run_add_reason(findings, GB_REASON_UNLIKE_CHECKS,
                          "%s verified its answers, but %s did not", with->path, without->path);
    return (gb_checks){.stated = true, .comparison = "mixed"};
}

static bool merge(gb_stored_run *stored, size_t count, gb_run *merged, gb_run *findings,
                  gb_error *error) {
    bool any_shard = false;
    for (size_t i = 0; i < count; i++)
        any_shard |= gb_part_at(&stored[i].run, 0).shard.count != 0;
    if (any_shard)
        qsort(stored, count, sizeof *stored, order_stored);
    while (count && stored[count - 1].rejected)
        count--;
    if (!count)
        return gb_fail(error, GB_ERROR_CONTENT, "no report is left to merge");
    for (size_t i = 0; i < count; i++)
        carry_reasons(findings, &stored[i].run);
    merged->checks = common_checks(stored, count, findings);
    merged->checks.sandbox = common_sandbox(stored, count);
    if (count == 1) {
        *merged = stored->run;
        stored->run = (gb_run){0};
        return true;
    }
    uint32_t *renumbered;
    if (!make_room(merged, stored, count, &renumbered, error))
        return false;
    for (size_t i = 0; i < count; i++)
        add_run(merged, &stored[i].run, renumbered);
    qsort(merged->records, merged->record_count, sizeof *merged->records, order_records);
    return true;
}

bool gb_merge_runs(gb_stored_run *stored, size_t count, gb_run *merged, gb_error *error) {
    gb_run findings = {0};
    *merged = (gb_run){0};
    bool done = gb_check_shards(stored, count, &findings, error) &&
                merge(stored, count, merged, &findings, error);
    if (done) {
        merged->outcome = (gb_outcome){.lost_reason = findings.outcome.lost_reason};
        for (const gb_reason *reason = findings.outcome.reasons; reason; reason = reason->next)
            gb_run_add_reason(merged, reason->kind, "%s", reason->message);
        gb_run_settle(merged);
        for (gb_reason *reason = merged->outcome.reasons; reason; reason = reason->next)
            reason->stored = true;
    }
    gb_run_free(&findings);
    return done;
}
