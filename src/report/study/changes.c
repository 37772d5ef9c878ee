#include "report/study/changes.h"

#include "base/numbers.h"
#include "base/text.h"
#include "result/outcome.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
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

size_t gb_run_failures(const gb_run *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->record_count; i++)
        count += gb_record_fails_run(run, &run->records[i]);
    return count;
}

static gb_change classify(const gb_match *pair, const gb_run *old_run, const gb_run *new_run,
                          bool verified) {
    const gb_record *before = pair->before, *after = pair->after;
    bool failed = before && gb_record_fails_run(old_run, before);
    if (!after)
        return GB_GONE;
    if (pair->fails && !failed)
        return GB_NEWLY_FAILS;
    if (!before)
        return GB_ADDED;
    /* Where solutions are meant to fail, the run itself says whether they did so rightly. */
    bool as_meant = !failed && (new_run->checks.promises || new_run->checks.expected);
    if (before->status == after->status || as_meant)
        return GB_UNCHANGED;
    if (after->status == GB_STATUS_SKIPPED)
        return GB_GONE;
    bool needs_check = before->status == GB_STATUS_WRONG || before->status == GB_STATUS_MISSING;
    return after->status == GB_STATUS_OK && failed && (verified || !needs_check) ? GB_FIXED
                                                                                 : GB_OTHER_VERDICT;
}

static void weigh_pairs(gb_changes *changes, const gb_run *before, const gb_run *after) {
    bool verified = !gb_run_is_unverified(after);
    for (gb_match *pair = changes->pairs; pair < changes->pairs + changes->pair_count; pair++) {
        pair->fails = pair->after && gb_record_fails_run(after, pair->after);
        pair->change = classify(pair, before, after, verified);
        pair->input_changed = pair->before && pair->after && pair->before->input_id &&
                              pair->after->input_id &&
                              pair->before->input_id != pair->after->input_id;
        changes->counts[pair->change]++;
        changes->changed_inputs += pair->input_changed;
    }
}

/* Both lists end in an entry without a record. */
static void match(gb_changes *changes, const entry *before, const entry *after) {
    while (before->record || after->record) {
        int order = !after->record ? -1 : !before->record ? 1 : order_keys(before, after);
        const entry *key = order <= 0 ? before : after;
        changes->pairs[changes->pair_count++] =
            (gb_match){.before = order <= 0 ? before->record : NULL,
                       .after = order >= 0 ? after->record : NULL,
                       .name = key->record->name,
                       .solution = key->solution};
        before += order <= 0;
        after += order >= 0;
    }
}

static uint64_t input_of(const gb_match *pair) {
    return pair->before ? pair->before->input_id : pair->after ? pair->after->input_id : 0;
}

static int order_inputs(const gb_match *one, const gb_match *other) {
    int order = one->solution ? strcmp(one->solution, other->solution) : 0;
    return order ? order : GB_ORDER(input_of(one), input_of(other));
}

/* Of one input, the names that are gone come first. Among the new ones, those that a second SET
 * would have made lead, and failing ones come last, so that in doubt a failure counts as new. */
static int rank_of(const gb_match *pair, const char *old_set) {
    const gb_record *record = pair->before ? pair->before : pair->after;
    bool of_old_set = *old_set && gb_has_prefix(pair->name, old_set);
    return (pair->before ? 0 : of_old_set ? 2 : 4) + (record && gb_status_failed(record->status));
}

static int order_singles(const void *left, const void *right, void *old_set) {
    const gb_match *one = *(gb_match *const *)left, *other = *(gb_match *const *)right;
    int order = order_inputs(one, other);
    order = order ? order : rank_of(one, old_set) - rank_of(other, old_set);
    return order ? order : GB_ORDER(one, other);
}

/* A name that is gone and a new one are one case if their inputs are the same. */
static bool join_renamed(gb_changes *changes, gb_strings old_sets) {
    char path[PATH_MAX], old_set[PATH_MAX] = "";
    if (old_sets.count == 1 && snprintf(path, sizeof path, "%s", old_sets.items[0]) > 0)
        snprintf(old_set, sizeof old_set, "%.255s/", basename(path));
    gb_match **singles = calloc(changes->pair_count + 1, sizeof(gb_match *));
    if (!singles)
        return false;
    size_t count = 0, kept = 0;
    for (gb_match *pair = changes->pairs; pair < changes->pairs + changes->pair_count; pair++)
        if (!(pair->before && pair->after) && input_of(pair))
            singles[count++] = pair;
    qsort_r(singles, count, sizeof(gb_match *), order_singles, old_set);
    for (size_t i = 0, gone = 0; i < count; i++) {
        if (gone < i && order_inputs(singles[gone], singles[i]) != 0)
            gone = i;
        if (singles[i]->after && gone < i && !singles[gone]->after) {
            singles[i]->before = singles[gone]->before;
            singles[gone++]->name = NULL;
            changes->renamed++;
        }
    }
    free(singles);
    for (size_t i = 0; i < changes->pair_count; i++)
        if (changes->pairs[i].name)
            changes->pairs[kept++] = changes->pairs[i];
    changes->pair_count = kept;
    return true;
}

bool gb_match_runs(const gb_run *before, const gb_run *after, gb_changes *changes,
                   gb_error *error) {
    /* One solution against another is a fair question, whatever their files are called. */
    bool by_solution = before->solution_count > 1 || after->solution_count > 1;
    entry *old_entries = sorted_entries(before, by_solution);
    entry *new_entries = sorted_entries(after, by_solution);
    *changes = (gb_changes){
        .pairs = calloc(before->record_count + after->record_count + 1, sizeof(gb_match))};
    bool ready = old_entries && new_entries && changes->pairs;
    if (ready)
        match(changes, old_entries, new_entries);
    ready = ready && join_renamed(changes, before->sets);
    if (ready)
        weigh_pairs(changes, before, after);
    free(old_entries);
    free(new_entries);
    return ready || gb_fail_memory(error);
}

const char *gb_change_name(gb_change change) {
    static const char *const names[GB_CHANGE_COUNT] = {"unchanged", "newly failing", "gone",
                                                       "fixed",     "changed",       "added"};
    return names[change];
}

void gb_changes_free(gb_changes *changes) {
    free(changes->pairs);
    *changes = (gb_changes){0};
}
