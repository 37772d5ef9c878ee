/* What this process has used so far. */
#pragma once

#include <stdint.h>

/* Monotonic wall time. */
uint64_t gb_now_ns(void);
/* The time since *mark, which then becomes now. */
uint64_t gb_lap_ns(uint64_t *mark);
/* User and system time of all threads, without children. */
uint64_t gb_process_cpu_ns(void);
uint64_t gb_process_peak_memory_bytes(void);
