#include "report/compare.h"

#include "base/numbers.h"
#include "result/statistics.h"
#include "set/order.h"

#include <stdlib.h>
#include <string.h>

/* A record, with the key that it is matched by. */
typedef struct entry {
    const char *solution;
    const gb_record *record;
} entry;

static int order_keys(const entry *one, const entry *other) {
    int order = one->solution ? strcmp(one->solution, other->solution) : 0;
    return order ? order : gb_natural_order(one->record->name, other->record->name);
}

/* Merged runs may hold a name twice. Those are paired in their order. */
static int order_entries(const void *left, const void *right) {
    const entry *one = left, *other = right;
    int order = order_keys(one, other);
    return order ? order : GB_ORDER(one->record, other->record);
}

static entry *sorted_entries(const gb_run *run, bool by_solution) {
    entry *entries = calloc(run->record_count + 1, sizeof *entries);
    if (!entries)
        return NULL;
    for (size_t i = 0; i < run->record_count; i++) {
        const gb_record *record = entries[i].record = &run->records[i];
        if (by_solution)
            entries[i].solution = run->solution_count ? run->solutions[record->solution].path : "";
    }
    qsort(entries, run->record_count, sizeof *entries, order_entries);
    return entries;
}

static gb_change classify(const gb_record *before, const gb_record *after) {
    if (!after)
        return GB_GONE;
    if (before && before->status == after->status)
        return GB_UNCHANGED;
    if (gb_status_failed(after->status) && !(before && gb_status_failed(before->status)))
        return GB_NEWLY_FAILS;
    if (!before)
        return GB_ADDED;
    if (after->status == GB_STATUS_SKIPPED)
        return GB_GONE;
    return after->status == GB_STATUS_OK && gb_status_failed(before->status) ? GB_FIXED
                                                                             : GB_OTHER_VERDICT;
}

static bool is_clean_timing(const gb_record *record) {
    return record->status == GB_STATUS_OK && gb_record_timed(record);
}

/* Other work on the machine only ever adds time, so the least of several timings is the surest. */
static uint64_t compared_time(const gb_record *record, bool judged, bool repeated) {
    return judged ? record->cpu_ns : repeated && record->min_ns ? record->min_ns : record->total_ns;
}

static void add_pair(gb_changes *comparison, const entry *key, const gb_record *before,
                     const gb_record *after, bool judged) {
    gb_match *pair = &comparison->pairs[comparison->pair_count++];
    *pair = (gb_match){.before = before,
                       .after = after,
                       .name = key->record->name,
                       .solution = key->solution,
                       .change = classify(before, after)};
    comparison->changes[pair->change]++;
    if (!before || !after)
        return;
    pair->input_changed =
        before->input_id && after->input_id && before->input_id != after->input_id;
    comparison->changed_inputs += pair->input_changed;
    pair->old_ns = compared_time(before, judged, comparison->repeated);
    pair->new_ns = compared_time(after, judged, comparison->repeated);
    pair->timed = is_clean_timing(before) && is_clean_timing(after) &&
                  before->input_id == after->input_id && pair->old_ns && pair->new_ns;
}

/* Both lists end in an entry without a record. */
static void match(gb_changes *comparison, const entry *before, const entry *after, bool judged) {
    while (before->record || after->record) {
        int order = !after->record ? -1 : !before->record ? 1 : order_keys(before, after);
        add_pair(comparison, order <= 0 ? before : after, order <= 0 ? before->record : NULL,
                 order >= 0 ? after->record : NULL, judged);
        before += order <= 0;
        after += order >= 0;
    }
}

bool gb_compare_runs(const gb_run *before, const gb_run *after, gb_changes *comparison,
                     gb_error *error) {
    /* One solution against another is a fair question, whatever their files are called. */
    bool by_solution = before->solution_count > 1 || after->solution_count > 1;
    entry *old_entries = sorted_entries(before, by_solution);
    entry *new_entries = sorted_entries(after, by_solution);
    *comparison = (gb_changes){
        .pairs = calloc(before->record_count + after->record_count + 1, sizeof(gb_match)),
        .repeated = before->repeat > 1 && after->repeat > 1};
    bool ready = old_entries && new_entries && comparison->pairs;
    if (ready)
        match(comparison, old_entries, new_entries,
              before->solution_count && after->solution_count);
    free(old_entries);
    free(new_entries);
    return ready ? gb_compare_speeds(comparison, error) : gb_fail_memory(error);
}

void gb_changes_free(gb_changes *comparison) {
    free(comparison->pairs);
    free(comparison->groups);
    *comparison = (gb_changes){0};
}
