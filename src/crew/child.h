/* A forked process, in which a plug-in can do no harm. It dies with its parent. One thread only. */
#pragma once

#include "base/error.h"

#include <sys/resource.h>
#include <sys/types.h>

typedef struct gb_child {
    pid_t pid;    /* 0 once it has ended */
    void *shared; /* zeroed memory that only it and its parent see */
    size_t shared_bytes;
    struct gb_last_act *last_act;
    /* Once it has ended: */
    int wait_status;
    struct rusage usage;
} gb_child;

/* The child exits with what `work` returns. It runs on the main thread, whose stack grows as far as
 * `ulimit -s` allows, and outside any OpenMP team. */
bool gb_child_start(gb_child *child, size_t shared_bytes, int (*work)(void *context, void *shared),
                    void *context, gb_error *error);
/* Sleeps until some child ends, a signal comes, or that time is over. */
void gb_children_wait(uint64_t ns);

/* Does not wait. */
bool gb_child_has_ended(gb_child *child);
/* Waits for its end. */
void gb_child_kill(gb_child *child);
/* Whether it ended because `work` returned. */
bool gb_child_finished(const gb_child *child);

typedef struct gb_fate {
    char text[120];
} gb_fate;

/* How it ended otherwise, to follow "the plug-in". */
gb_fate gb_child_fate(const gb_child *child);
/* Kills it if need be. All zero is fine. */
void gb_child_free(gb_child *child);
