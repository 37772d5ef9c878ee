/* Several stored runs as one: the shards of a set, or whole runs. */
#pragma once

#include "result/run.h"

typedef struct gb_stored_run {
    const char *path;
    gb_run run;
    bool rejected;
    const char *damage; /* why it could not be read whole, or NULL */
} gb_stored_run;

/* Moves the records into `merged`, which borrows their strings, and settles its outcome. The caller
 * frees it, even after a failure. `stored` may be reordered. */
bool gb_merge_runs(gb_stored_run *stored, size_t count, gb_run *merged, gb_error *error);

/* Its first step. If any run is a shard, takes the set that most of them belong to, and rejects
 * each run that is from another or doubles a shard. What is amiss is added to the reasons of
 * `findings`. */
bool gb_check_shards(gb_stored_run *stored, size_t count, gb_run *findings, gb_error *error);

/* A run that was not merged is its own only part. */
size_t gb_part_count(const gb_run *run);
gb_part gb_part_at(const gb_run *run, size_t index);
