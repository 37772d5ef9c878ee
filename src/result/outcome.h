/* Whether a run passed. It is worked out here and nowhere else: the exit status, the summary and
 * every report format only present run->outcome. */
#pragma once

#include "result/run.h"

const char *gb_reason_kind_name(gb_reason_kind kind);
/* Adds a reason, unless the run has it already. */
void gb_run_add_reason(gb_run *run, gb_reason_kind kind, const char *format, ...) GB_PRINTF(3, 4);
const gb_reason *gb_run_find_reason(const gb_run *run, gb_reason_kind kind);
size_t gb_run_reason_count(const gb_run *run);

/* Sets the outcome from the records, the checks and the reasons. After a further reason, call it
 * again. */
void gb_run_settle(gb_run *run);

/* Whether this record alone makes the run fail. Under --expect, a solution's verdicts do not. */
bool gb_record_fails_run(const gb_run *run, const gb_record *record);
/* The first of the solution's records that has a status of --expect, or NULL. */
const gb_record *gb_run_meets_expectation(const gb_run *run, size_t solution);
uint32_t gb_run_shard_count(const gb_run *run);
size_t gb_run_missing_shards(const gb_run *run);
/* Whether the run is known to have compared no answer. Commands that make none never count. */
bool gb_run_is_unverified(const gb_run *run);

/* Names the first thing in which two stated checks differ, or gives NULL. The content of programs
 * and files counts only with `programs`. */
const char *gb_checks_difference(const gb_checks *one, const gb_checks *other, bool programs);

typedef struct gb_status_list {
    char text[160];
} gb_status_list;

/* A bit for each status, as "wrong or timeout". */
gb_status_list gb_statuses_text(unsigned statuses);
