/* A program and all the processes that it starts. */
#pragma once

#include "judge/supervisor/wire.h"

#include <stddef.h>
#include <sys/types.h>

enum {
    FAMILY_MAX = 1024
};

typedef struct family {
    pid_t head; /* the program, which leads a process group */
    pid_t members[FAMILY_MAX];
    size_t count;
    unsigned samples;
    uint64_t newest_pid;                /* on the whole machine, when the members were listed */
    uint64_t cpu_ns, peak_memory_bytes; /* of those that were collected */
} family;

typedef struct family_usage {
    uint64_t cpu_ns, memory_bytes;
} family_usage;

/* Whether a process or thread is one of the program's. */
bool family_has(pid_t pid);

/* The time used so far, and the memory in use now. */
family_usage family_sample(family *all, uint64_t memory_limit);

/* Collects orphans that have ended. The head is left, so that its number stays ours. */
bool family_head_ended(family *all);

/* Kills and collects everyone, and returns the head's wait status. */
int family_end(family *all);
