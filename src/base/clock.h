/* What this process has used so far. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Monotonic wall time. */
uint64_t gb_now_ns(void);
/* The time since *mark, which then becomes now. */
uint64_t gb_lap_ns(uint64_t *mark);
/* User and system time of all threads, without children. */
uint64_t gb_process_cpu_ns(void);
uint64_t gb_process_peak_memory_bytes(void);

/* How long this thread was ready to run but had no CPU, since it last asked. 0 if the system does
 * not tell. It reads a file, so ask only after long work. */
uint64_t gb_cpu_wait_lap_ns(void);

/* Whether so much of the time went on waiting for a CPU that it says little about the work. */
static inline bool gb_is_starved(double busy_ns, double cpu_wait_ns) {
    return cpu_wait_ns > 10e6 && cpu_wait_ns > busy_ns / 4;
}
