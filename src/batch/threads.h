#pragma once

/* Calls `work` once on each of `wanted` OpenMP threads, or of fewer if the system allows no more.
 * Returns how many it asked OpenMP for. */
unsigned gb_run_threads(unsigned wanted, void (*work)(void *context, unsigned thread),
                        void *context);

/* For a user's code, which may recurse deeply. Under an unlimited stack limit glibc gives a new
 * thread a mere 2 MB. This makes that 256 MB, for the whole process. */
void gb_keep_stacks_large(void);
