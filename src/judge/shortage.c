#include "judge/ending.h"

#include "base/numbers.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum {
    FULL_DISK_BYTES = 64 * 1024,
    /* No solution should need more, and no ordinary shell allows fewer. */
    AMPLE_DESCRIPTORS = 256,
    AMPLE_PROCESSES = 1024
};

typedef enum lack {
    DISK,
    QUOTA,
    MEMORY,
    DESCRIPTORS,
    PROCESSES
} lack;

static const char *const phrases[] = {
    [DISK] = "the disk of TMPDIR is full",
    [QUOTA] = "the quota on the disk of TMPDIR is used up",
    [MEMORY] = "the machine, or 'ulimit -v', leaves too little memory",
    [DESCRIPTORS] = "the machine, or 'ulimit -n', allows too few open files",
    [PROCESSES] = "the machine, or 'ulimit -u', allows too few processes"};

/* As the C library, the compilers and the runtimes put it in the C locale. */
static const struct {
    const char *words;
    lack cause;
} signs[] = {{"No space left on device", DISK},
             {"Disk quota exceeded", QUOTA},
             {"Cannot allocate memory", MEMORY},
             {"out of memory", MEMORY},
             {"memory exhausted", MEMORY},
             {"memory allocation of ", MEMORY},
             {"MemoryError", MEMORY},
             {"std::bad_alloc", MEMORY},
             {"failed to map segment", MEMORY},
             {"insufficient memory", MEMORY},
             {"Could not reserve enough space", MEMORY},
             {"Could not allocate", MEMORY},
             {"Too many open files", DESCRIPTORS},
             {"Error 24", DESCRIPTORS}, /* the loader's */
             {"Resource temporarily unavailable", PROCESSES},
             {"Cannot fork", PROCESSES},
             {"can't start new thread", PROCESSES},
             {"unable to create native thread", PROCESSES}};

const char *gb_compiler_shortage(const char *said, const char *source) {
    for (size_t i = 0; i < GB_COUNT(signs); i++)
        if (strstr(said, signs[i].words) && !strstr(source, signs[i].words))
            return phrases[signs[i].cause];
    return NULL;
}

static bool complained_of(const gb_ending *ending, lack cause) {
    for (size_t i = 0; i < GB_COUNT(signs); i++)
        if (signs[i].cause == cause &&
            (gb_ending_said(ending, signs[i].words) || strstr(ending->exception, signs[i].words)))
            return true;
    return false;
}

/* Programs inherit our limits. */
static struct rlimit limit_on(int resource) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit;
}

/* A limit of the shell's that is stricter than the one that the program is to be judged by. */
static const char *stricter_limit(const gb_ending *ending, const gb_limits *limits, int signal) {
    uint64_t space = GB_MIN(limit_on(RLIMIT_AS).rlim_cur, limit_on(RLIMIT_DATA).rlim_cur);
    uint64_t stack = limit_on(RLIMIT_STACK).rlim_max;
    /* A program that takes a refused allocation for memory dies without a word. */
    if (space != RLIM_INFINITY &&
        (complained_of(ending, MEMORY) || (signal == SIGSEGV && space < limits->memory_bytes)))
        return phrases[MEMORY];
    if (signal == SIGSEGV && stack < limits->memory_bytes && ending->peak_memory_bytes >= stack)
        return "'ulimit -Hs' allows less stack than the memory limit";
    if (signal == SIGXFSZ && limit_on(RLIMIT_FSIZE).rlim_max <= limits->output_bytes)
        return "'ulimit -f' allows smaller files than the output limit";
    /* The kernel counts that time by ticks, so the exact figure may fall a little short. */
    if ((signal == SIGXCPU || signal == SIGKILL) &&
        (ending->cpu_ns + 500000000) / 1000000000 >= limit_on(RLIMIT_CPU).rlim_cur)
        return "'ulimit -t' allows less time than the time limit";
    if (limit_on(RLIMIT_NOFILE).rlim_cur < AMPLE_DESCRIPTORS && complained_of(ending, DESCRIPTORS))
        return phrases[DESCRIPTORS];
    if (limit_on(RLIMIT_NPROC).rlim_cur < AMPLE_PROCESSES && complained_of(ending, PROCESSES))
        return phrases[PROCESSES];
    return NULL;
}

const char *gb_program_shortage(const gb_ending *ending, const gb_limits *limits) {
    if (ending->breach || !ending->wait_status)
        return NULL;
    int signal = WIFSIGNALED(ending->wait_status) ? WTERMSIG(ending->wait_status) : 0;
    if (ending->free_disk_bytes < FULL_DISK_BYTES ||
        (ending->free_disk_bytes < limits->output_bytes && complained_of(ending, DISK)))
        return phrases[DISK];
    /* No call tells of a quota on every file system. */
    if (complained_of(ending, QUOTA))
        return phrases[QUOTA];
    if (ending->memory_ran_out && (signal == SIGKILL || gb_ending_said(ending, "Killed")))
        return phrases[MEMORY];
    return stricter_limit(ending, limits, signal);
}
