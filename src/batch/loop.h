/* The one parallel loop. It calls a job for numbered items and knows nothing of grids. */
#pragma once

#include "base/cancel.h"
#include "batch/budget.h"
#include "batch/read_ahead.h"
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
    bool reads_expected, writes_expected;
    bool runs_programs;
} gb_job;

typedef struct gb_progress {
    const gb_record *record; /* just finished */
    size_t done, failed, total;
    double fraction; /* of the whole weight */
} gb_progress;

typedef struct gb_loop gb_loop;

/* What takes the turns in place of threads, so that a job may crash: see crew/crew.h. The job then
 * runs in forked processes, so only its records and its files outlast it. */
typedef struct gb_crew {
    bool (*run)(gb_loop *loop, unsigned wanted, gb_error *error); /* NULL for threads */
    uint64_t time_limit_ns;                                       /* for an item; 0 for none */
    const struct gb_pipeline *pipeline;
} gb_crew;

typedef struct gb_loop_options {
    unsigned threads;
    gb_crew crew;
    unsigned repeat;        /* if not 0: a warm-up, then this many timed passes over each item */
    uint64_t memory_budget; /* bytes; 0 for most of what is free */
    bool fail_fast;
    const gb_cancel *cancel;
    /* Called on the workers' threads, never two at once. May be NULL. */
    void (*on_progress)(void *context, const gb_progress *progress);
    void *progress_context;
} gb_loop_options;

/* Runs the job for each of the run's records that is not `decided`; the item is its index. Those
 * that are not reached stay `skipped`. False if the loop could not start, or the set proved
 * damaged. */
bool gb_loop_run(const gb_job *job, const gb_loop_options *options, gb_run *run, gb_error *error);

/* ---- For a crew ---- */

enum {
    GB_WORKER_BYTES = 2 << 20 /* its windows, buffers and stack */
};

struct gb_loop {
    const gb_job *job;
    const gb_loop_options *options;
    gb_run *run;
    gb_turn *queue; /* of progress.total turns, heaviest first */
    size_t next;    /* taken atomically */
    gb_read_ahead ahead;
    gb_budget budget;
    gb_cancel stop;
    pthread_mutex_t progress_lock;
    gb_progress progress;
    double total_weight;
};

/* The memory of a worker that takes this turn. */
uint64_t gb_loop_need(const gb_loop *self, size_t turn);
/* Opens *worker if it is NULL, and fills the record but for its thread. */
void gb_loop_take_turn(const gb_loop *self, size_t turn, void **worker, gb_record *record);
/* Tells on_progress of the run's record. */
void gb_loop_announce(gb_loop *self, size_t turn);
