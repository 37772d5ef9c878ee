/* Where answers are written: an output directory, or with `update` the set's own expected files. */
#pragma once

#include "batch/output_list.h"
#include "batch/report_file.h"
#include "problems/workspace.h"
#include "result/record.h"
#include "set/set.h"

typedef struct gb_destination_options {
    const char *directory; /* unused with `update` */
    bool update, gzip, resume, force, sync;
    gb_shard shard;
    bool by_program; /* the answers are not gridbatch's own */
} gb_destination_options;

typedef struct gb_destination gb_destination;

/* Comes first in a run, even before its cases are found. If the directory is gridbatch's own, locks
 * it and sets its report aside. A usage error means that it is in use, or a newer version's. */
gb_destination *gb_destination_open(const gb_destination_options *options, gb_error *error);
/* Makes the directory if need be, clears dead runs' leftovers and starts the journal.
 * `program_id` tells apart the programs that answer. */
bool gb_destination_enter(gb_destination *self, gb_gate *gate, uint64_t program_id,
                          gb_error *error);
/* After a failure to enter: whether the directory is in use or not gridbatch's own, and as it was.
 */
bool gb_destination_is_refused(const gb_destination *self);
void gb_destination_close(gb_destination *destination);

/* Writes the run's own JSON report, or with `update` nothing. It may be called again. */
bool gb_destination_write_report(gb_destination *self, gb_content report, gb_error *error);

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
