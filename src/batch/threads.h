#pragma once

#include <stdint.h>

enum {
    GB_FILES_OF_A_WORKER = 4,
    GB_FILES_OF_A_RUNNER = 24 /* of other programs */
};

/* What `ulimit -n` leaves, but no more than `most`. */
unsigned gb_spare_descriptors(unsigned most);
/* How many threads the process's limits leave room for, if each needs that many bytes and open
 * files. Several then get through whatever one gets through. At least 1. */
unsigned gb_threads_within_limits(unsigned wanted, uint64_t bytes, unsigned files);

/* Calls `work` once on each of `wanted` OpenMP threads, or of fewer if the system allows no more.
 * Returns how many it asked OpenMP for. */
unsigned gb_run_threads(unsigned wanted, void (*work)(void *context, unsigned thread),
                        void *context);

/* For a user's code, which may recurse deeply. Under an unlimited stack limit glibc gives a new
 * thread a mere 2 MB. This makes that 256 MB, for the whole process. */
void gb_keep_stacks_large(void);
