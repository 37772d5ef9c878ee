/* Where answers are written: an output directory, or with `update` the set's own expected files.
 * It never lets a write replace an input, or without `update` an expected file. */
#pragma once

#include "problems/workspace.h"
#include "result/record.h"
#include "set/set.h"

typedef struct gb_destination_options {
    const char *directory; /* unused with `update` */
    bool update, gzip, resume, force, sync;
    gb_shard shard;
    uint64_t program_id; /* tells apart the programs that make answers */
} gb_destination_options;

typedef struct gb_destination gb_destination;

/* DIRECTORY/NAME.out[.gz], which the caller frees. NULL when memory runs out. */
char *gb_output_path(const char *directory, const char *name, bool gzip);

/* Locks the directory for this shard, clears dead runs' leftovers and starts the journal. */
gb_destination *gb_destination_open(const gb_destination_options *options, const gb_set *set,
                                    gb_error *error);
void gb_destination_close(gb_destination *destination);

/* Writes the run's own JSON report, or with `update` nothing. */
bool gb_destination_write_report(gb_destination *destination, gb_content report, gb_error *error);

/* Threads may call the rest at once. The record's problem and input_id must be set. */

/* With `resume`: whether the case's output is intact and came from this input, problem and program.
 * If so, the record is marked as reused. */
bool gb_destination_reuse(gb_destination *destination, const gb_case *item, gb_source *source,
                          gb_record *record);

/* The path of the case's output, which the caller frees. Not for `update`. */
char *gb_destination_output_path(const gb_destination *destination, const gb_case *item);

/* Writes the case's answer, timed into the record. On failure, the record says why. */
bool gb_destination_write(gb_destination *destination, const gb_case *item, gb_sink *sink,
                          gb_content answer, gb_record *record);

/* The same two, for the case that a workspace has read and for its own answer. */
bool gb_destination_reuse_own(gb_destination *destination, const gb_case *item,
                              gb_workspace *workspace, gb_record *record);
bool gb_destination_write_own(gb_destination *destination, const gb_case *item,
                              gb_workspace *workspace, gb_record *record);
