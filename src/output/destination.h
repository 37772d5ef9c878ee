/* Where answers are written: an output directory, or with `update` the set's own expected files. */
#pragma once

#include "output/output_list.h"
#include "problem/worker.h"
#include "result/record.h"

typedef struct gb_destination_options {
    const char *directory; /* unused with `update` */
    bool update, gzip, resume, force, sync;
    gb_shard shard;
    bool by_program; /* the answers are not gridbatch's own */
} gb_destination_options;

typedef struct gb_destination gb_destination;

/* Comes first in a run, even before its cases are found: locks the directory if it is gridbatch's
 * own already. A usage error, here or on entering, means that it is refused and as it was. */
gb_destination *gb_destination_open(const gb_destination_options *options, gb_error *error);
/* Makes the directory if need be, clears dead runs' leftovers and starts the journal. `program_id`
 * tells apart the programs that answer. */
bool gb_destination_enter(gb_destination *self, gb_gate *gate, uint64_t program_id,
                          gb_error *error);
void gb_destination_close(gb_destination *destination);
const char *gb_destination_directory(const gb_destination *self);
/* DIRECTORY/report.json or a shard's, which the caller frees. NULL when memory runs out. */
char *gb_report_path(const char *directory, gb_shard shard);

/* Threads may call the rest at once. The record's input_id must be set, and gets the time. */

/* With `resume`: whether the case's output is intact and came from this input, problem and program.
 * If so, the record is marked as reused. */
bool gb_destination_reuse(gb_destination *self, const gb_case *item, gb_worker *worker,
                          gb_record *record);
/* On failure, the record says why. */
bool gb_destination_write(gb_destination *self, const gb_case *item, gb_worker *worker,
                          gb_content answer, gb_record *record);
