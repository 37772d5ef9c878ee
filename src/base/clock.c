#include "base/clock.h"

#include "base/system_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

static uint64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t gb_now_ns(void) {
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t gb_lap_ns(uint64_t *mark) {
    uint64_t before = *mark;
    *mark = gb_now_ns();
    return *mark - before;
}

uint64_t gb_process_cpu_ns(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

uint64_t gb_process_peak_memory_bytes(void) {
    char kilobytes[64];
    if (gb_system_field("/proc/self/status", "VmHWM", kilobytes, sizeof kilobytes))
        return strtoull(kilobytes, NULL, 10) * 1024;
    /* Second best: ru_maxrss starts at the size of whoever started this process. */
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss * 1024;
}

uint64_t gb_cpu_wait_lap_ns(void) {
    static _Thread_local uint64_t mark;
    char line[96]; /* the time on a CPU, the time waiting for one, and the number of turns */
    if (!gb_system_field("/proc/thread-self/schedstat", NULL, line, sizeof line))
        return 0;
    uint64_t before = mark;
    mark = strtoull(line + strcspn(line, " "), NULL, 10);
    return mark > before ? mark - before : 0;
}
