/* Fetching the files of the next cases into the page cache, so that the disk has many reads at once
 * and no worker waits for its own. Threads do it, since posix_fadvise fetches in small pages, which
 * costs as much as it saves. They start only once a worker has had to read from a disk. */
#pragma once

#include "set/set.h"

#include <pthread.h>

enum {
    GB_MOST_FETCHERS = 64
};

/* A place in the loop's queue. */
typedef struct gb_turn {
    uint64_t weight;
    size_t item; /* modulo the set's count, its case */
} gb_turn;

typedef struct gb_read_ahead {
    const gb_set *set;
    const gb_turn *queue;
    size_t count;
    bool with_expected;
    unsigned workers, worker_files; /* how many there are, and the descriptors that each needs */
    /* The rest is its own. */
    pthread_mutex_t lock;
    pthread_cond_t moved;
    bool started; /* atomic */
    gb_cancel stop;
    size_t taken, fetched; /* how far workers and fetchers have come in the queue */
    pthread_t threads[GB_MOST_FETCHERS];
    unsigned thread_count;
} gb_read_ahead;

void gb_read_ahead_begin(gb_read_ahead *self);
/* A worker has taken this turn. *disk_reads is the worker's to keep, and starts at 0. */
void gb_read_ahead_note(gb_read_ahead *self, size_t turn, uint64_t *disk_reads);
void gb_read_ahead_end(gb_read_ahead *self);
