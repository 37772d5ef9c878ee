/* Where answers are written: an output directory, or with `update` the set's own expected files. */
#pragma once

#include "ledger/ledger.h"
#include "output/reports.h"
#include "problem/worker.h"

typedef struct gb_destination_options {
    const char *directory; /* unused with `update` */
    bool update, gzip, resume, force, sync;
    gb_shard shard;
    bool by_program; /* the answers are not gridbatch's own */
} gb_destination_options;

typedef struct gb_destination gb_destination;

/* Comes first in a run, even before its cases are found. Locks a directory that has been used, and
 * adds its report to `reports`. Nothing is touched. */
gb_destination *gb_destination_open(const gb_destination_options *options, gb_reports *reports,
                                    gb_content report, gb_error *error);
/* Makes the directory if need be. `program_id` tells apart the programs that answer. A usage error
 * means that the directory is refused and as it was. */
bool gb_destination_enter(gb_destination *self, gb_gate *gate, uint64_t program_id,
                          gb_error *error);
/* Marks the older output of a case that failed, or takes the mark off a fresh one. Call it as soon
 * as a case fails, lest the run be killed, and for every case at the end. */
bool gb_destination_mark(gb_destination *self, const gb_case *item, const gb_record *record,
                         gb_error *error);
void gb_destination_close(gb_destination *self);

const gb_destination_options *gb_destination_options_of(const gb_destination *self);
/* DIRECTORY/NAME.out[.gz], which the caller frees. NULL when memory runs out. */
char *gb_output_path(const char *directory, const char *name, bool gzip);

/* In a forked process, which must not keep the directory locked after its parent has died. */
void gb_destination_leave_lock(gb_destination *self);
/* Removes what a process that has died at this case left half written. */
void gb_destination_clear_up(const gb_destination *self, const gb_case *item);
/* Keeps --resume from reusing what has been written so far. */
void gb_destination_distrust(const gb_destination *self);

/* Threads and forked processes may call the rest at once. The record's input_id must be set, and
 * gets the time. */

/* With `resume`: whether the case's output is intact and came from this input, problem and program.
 * If so, the record is marked as reused. */
bool gb_destination_reuse(gb_destination *self, const gb_case *item, gb_worker *worker,
                          gb_record *record);
/* On failure, the record says why. */
bool gb_destination_write(gb_destination *self, const gb_case *item, gb_worker *worker,
                          gb_content answer, gb_record *record);

/* ---- Its part in expected_files.c ---- */

/* Readies the gate, whose set it is, and clears away what killed updates left. `is_whole` tells
 * that no other shard is at work. */
bool gb_expected_files_prepare(gb_gate *gate, bool is_whole, gb_error *error);
void gb_expected_files_clear_up(const gb_case *item);
/* For a case that this run has updated: removes its file if that was new, and tells if it did. */
bool gb_expected_files_take_back(const gb_case *item);
bool gb_expected_files_write(const gb_gate *gate, const gb_case *item, bool sync, gb_sink *sink,
                             gb_content answer, gb_error *error);
