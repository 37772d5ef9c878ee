/* The one parallel loop. It calls a job for numbered items and knows nothing of grids. */
#pragma once

#include "base/cancel.h"
#include "result/run.h"

typedef struct gb_job {
    void *context;
    /* Each thread's own memory, made before its first item. */
    void *(*open_worker)(void *context, const gb_cancel *cancel, gb_error *error);
    void (*close_worker)(void *worker);
    /* Fills the record, which comes as `ok`. The loop sets thread, start_ns and total_ns. */
    void (*run)(void *context, void *worker, size_t item, gb_record *record);
    /* Item i is a case of this set, i modulo its count, and heavier ones start first. May be NULL.
     */
    const gb_set *set;
    double memory_per_weight; /* the most bytes that a worker holds, for each of a case's weight */
    bool reads_expected;
} gb_job;

typedef struct gb_progress {
    const gb_record *record; /* just finished */
    size_t done, failed, total;
    double fraction; /* of the whole weight */
} gb_progress;

typedef struct gb_loop_options {
    unsigned threads;
    unsigned repeat;        /* if not 0: a warm-up, then this many timed passes over each item */
    uint64_t memory_budget; /* bytes; 0 for most of what is free */
    bool fail_fast;
    const gb_cancel *cancel;
    /* Called on the workers' threads, never two at once. May be NULL. */
    void (*on_progress)(void *context, const gb_progress *progress);
    void *progress_context;
    /* Called on a thread before each item, and after it with NULL. May be NULL. */
    void (*on_item)(const gb_record *record);
} gb_loop_options;

/* Runs the job for each of the run's records that is not `decided`; the item is its index. Those
 * that are not reached stay `skipped`. False if the loop could not start, or the set proved
 * damaged. */
bool gb_loop_run(const gb_job *job, const gb_loop_options *options, gb_run *run, gb_error *error);
