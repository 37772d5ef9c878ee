#include "report/merge.h"

#include "result/outcome.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_GAP_SPELLED_OUT = 16
};

typedef struct shard_check {
    const gb_stored_run *reference;
    uint32_t shard_count;
    const gb_stored_run **holders; /* by shard index */
    gb_run *findings;
} shard_check;

/* In any order. Within one run no two have the same path. */
static bool same_solutions(const gb_run *one, const gb_run *other) {
    if (one->solution_count != other->solution_count)
        return false;
    for (size_t i = 0, count = one->solution_count; i < count; i++) {
        size_t tried = 0;
        while (tried < count &&
               strcmp(one->solutions[i].path, other->solutions[(i + tried) % count].path) != 0)
            tried++;
        if (tried == count)
            return false;
    }
    return true;
}

/* How a part of `run` differs from the reference's first part; NULL if they are of one batch. */
static const char *difference(const gb_run *run, size_t index, const gb_run *reference) {
    gb_part part = gb_part_at(run, index), model = gb_part_at(reference, 0);
    if (part.set_identity != model.set_identity || !part.shard.count)
        return "is from another set";
    if (part.shard.count != model.shard.count)
        return "is from another set of shards";
    if (strcmp(run->command, reference->command) != 0)
        return "is from another command";
    return same_solutions(run, reference) ? NULL : "ran other solutions";
}

static const gb_stored_run *find_commonest(const gb_stored_run *stored, size_t count) {
    const gb_stored_run *best = NULL;
    size_t most_votes = 0;
    for (size_t i = 0; i < count && 2 * most_votes < count; i++) {
        size_t votes = 0;
        for (size_t j = i; j < count && gb_part_at(&stored[i].run, 0).shard.count; j++)
            votes += !difference(&stored[j].run, 0, &stored[i].run);
        if (votes > most_votes) {
            best = &stored[i];
            most_votes = votes;
        }
    }
    return best;
}

static bool is_welcome(const shard_check *check, const gb_stored_run *stored, size_t index) {
    gb_shard shard = gb_part_at(&stored->run, index).shard;
    const char *fault = difference(&stored->run, index, &check->reference->run);
    if (!shard.count)
        gb_run_add_reason(check->findings, GB_REASON_ODD_SHARD,
                          "%s: not a shard, unlike %s; left out", stored->path,
                          check->reference->path);
    else if (fault)
        gb_run_add_reason(check->findings, GB_REASON_ODD_SHARD,
                          "%s: shard %u/%u %s than %s; left out", stored->path, shard.index,
                          shard.count, fault, check->reference->path);
    else if (check->holders[shard.index])
        gb_run_add_reason(check->findings, GB_REASON_ODD_SHARD,
                          "%s: shard %u/%u is doubled: %s has it too; left out", stored->path,
                          shard.index, shard.count, check->holders[shard.index]->path);
    else
        return true;
    return false;
}

static void admit(shard_check *check, gb_stored_run *stored) {
    size_t parts = gb_part_count(&stored->run);
    for (size_t i = 0; i < parts; i++)
        stored->rejected |= !is_welcome(check, stored, i);
    for (size_t i = 0; i < parts && !stored->rejected; i++)
        check->holders[gb_part_at(&stored->run, i).shard.index] = stored;
}

static void name_missing(const shard_check *check) {
    uint32_t count = check->shard_count;
    for (uint32_t first = 1, end; first <= count; first = end + 1) {
        for (end = first; end <= count && !check->holders[end];)
            end++;
        if (end - first > LONGEST_GAP_SPELLED_OUT)
            gb_run_add_reason(check->findings, GB_REASON_MISSING_SHARD,
                              "shards %u/%u to %u/%u are missing", first, count, end - 1, count);
        else
            for (uint32_t index = first; index < end; index++)
                gb_run_add_reason(check->findings, GB_REASON_MISSING_SHARD,
                                  "shard %u/%u is missing", index, count);
    }
}

bool gb_check_shards(gb_stored_run *stored, size_t count, gb_run *findings, gb_error *error) {
    shard_check check = {.reference = find_commonest(stored, count), .findings = findings};
    if (!check.reference)
        return true;
    check.shard_count = gb_part_at(&check.reference->run, 0).shard.count;
    check.holders = calloc(check.shard_count + 1, sizeof(const gb_stored_run *));
    if (!check.holders)
        return gb_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        admit(&check, &stored[i]);
    name_missing(&check);
    free(check.holders);
    return true;
}
