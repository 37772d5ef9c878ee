#pragma once

/* Calls `work` once on each of `wanted` OpenMP threads, or of fewer if the system allows no more.
 * Returns how many it asked OpenMP for. */
unsigned gb_run_threads(unsigned wanted, void (*work)(void *context, unsigned thread),
                        void *context);
