#include "judge/ending.h"

#include "base/numbers.h"
#include "judge/runner.h"

#include <ctype.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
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
} shortage_signs[] = {{"No space left on device", DISK},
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
    for (size_t i = 0; i < GB_COUNT(shortage_signs); i++)
        if (strstr(said, shortage_signs[i].words) && !strstr(source, shortage_signs[i].words))
            return phrases[shortage_signs[i].cause];
    return NULL;
}

static bool complained_of(const gb_ending *ending, lack cause) {
    for (size_t i = 0; i < GB_COUNT(shortage_signs); i++)
        if (shortage_signs[i].cause == cause &&
            (gb_ending_said(ending, shortage_signs[i].words) ||
             strstr(ending->exception, shortage_signs[i].words)))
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

GB_PRINTF(3, 4) static gb_status say(gb_status status, gb_phrase *cause, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause->text, sizeof cause->text, format, arguments);
    va_end(arguments);
    return status;
}

bool gb_ending_said(const gb_ending *ending, const char *text) {
    return memmem(ending->stderr_tail, ending->stderr_size, text, strlen(text)) != NULL;
}

bool gb_shows_refusal(const char *text, size_t size) {
    /* A module that may not be read, or whose folder may not be listed, seems not to be there. */
    static const char *const signs[] = {"Permission denied",        "Operation not permitted",
                                        "AccessDeniedException",    "PermissionDenied",
                                        "ModuleNotFoundError",      "ClassNotFoundException",
                                        "cannot open shared object"};
    for (size_t i = 0; i < GB_COUNT(signs); i++)
        if (memmem(text, size, signs[i], strlen(signs[i])))
            return true;
    return false;
}

/* The sandbox ends a program of another architecture by SIGSYS. */
static bool was_refused(const gb_ending *ending) {
    return ending->guards &&
           (gb_shows_refusal(ending->stderr_tail, ending->stderr_size) ||
            gb_shows_refusal(ending->exception, strlen(ending->exception)) ||
            (WIFSIGNALED(ending->wait_status) && WTERMSIG(ending->wait_status) == SIGSYS));
}

static bool last_line_has(const gb_ending *ending, const char *start) {
    size_t size = ending->stderr_size - (ending->stderr_size != 0);
    const char *line = memrchr(ending->stderr_tail, '\n', size);
    return line && (size_t)(ending->stderr_tail + size - line) > strlen(start) &&
           memcmp(line + 1, start, strlen(start)) == 0;
}

/* A runtime that is refused memory says so and ends, without ever having used it. Any program can
 * print the words, so it must also end as that runtime does. */
static bool was_refused_memory(const gb_ending *ending) {
    if (WIFSIGNALED(ending->wait_status))
        return WTERMSIG(ending->wait_status) == SIGABRT &&
               (gb_ending_said(ending, "after throwing an instance of 'std::bad_alloc'") ||
                gb_ending_said(ending, "memory allocation of "));
    return WEXITSTATUS(ending->wait_status) == 1 &&
           (strstr(ending->exception, "\" java.lang.OutOfMemoryError") ||
            (last_line_has(ending, "MemoryError") && gb_ending_said(ending, "  File \"")));
}

static gb_status describe_crash(const gb_ending *ending, gb_phrase *cause) {
    gb_status status = was_refused_memory(ending) ? GB_STATUS_MEMORY : GB_STATUS_CRASH;
    gb_phrase words = gb_ending_last_words(ending);
    const char *joint = words.text[0] ? "; standard error: " : "";
    if (WIFEXITED(ending->wait_status))
        return say(status, cause, "exit status %d%s%s", WEXITSTATUS(ending->wait_status), joint,
                   words.text);
    int number = WTERMSIG(ending->wait_status);
    const char *name = sigabbrev_np(number);
    if (!name)
        return say(status, cause, "signal %d%s%s", number, joint, words.text);
    return say(status, cause, "signal %d, SIG%s (%s)%s%s", number, name, strsignal(number), joint,
               words.text);
}

gb_status gb_ending_status(const gb_ending *ending, const gb_limits *limits, gb_phrase *cause) {
    bool file_too_large =
        WIFSIGNALED(ending->wait_status) && WTERMSIG(ending->wait_status) == SIGXFSZ;
    if (ending->breach == GB_BREACH_OUTPUT || file_too_large)
        return say(GB_STATUS_OUTPUT_LIMIT, cause, "wrote more than %" PRIu64 " MB%s",
                   limits->output_bytes >> 20,
                   limits->counts_all_output ? ", standard error and files included" : "");
    if (ending->breach == GB_BREACH_MEMORY)
        return say(GB_STATUS_MEMORY, cause, "used more than %" PRIu64 " MB of memory",
                   limits->memory_bytes >> 20);
    if (ending->breach == GB_BREACH_CPU)
        return say(GB_STATUS_TIMEOUT, cause, "used more than %g s of CPU time",
                   (double)limits->time_ns / 1e9);
    if (ending->breach == GB_BREACH_WALL)
        return say(GB_STATUS_TIMEOUT, cause, "still running after %g s of wall time",
                   (double)gb_wall_limit_ns(limits) / 1e9);
    if (ending->wait_status != 0)
        return describe_crash(ending, cause);
    cause->text[0] = '\0';
    return GB_STATUS_OK;
}

int gb_ending_exit_status(const gb_ending *ending) {
    return !ending->breach && WIFEXITED(ending->wait_status) ? WEXITSTATUS(ending->wait_status)
                                                             : -1;
}

gb_phrase gb_ending_last_words(const gb_ending *ending) {
    enum {
        SHOWN = 500
    };
    const char *start = ending->stderr_tail, *end = start + ending->stderr_size;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    gb_phrase words;
    char *next = words.text;
    if (end - start > SHOWN) {
        const char *line = memchr(end - SHOWN, '\n', SHOWN / 2);
        start = line ? line + 1 : end - SHOWN;
        if (ending->exception[0] &&
            !memmem(start, (size_t)(end - start), ending->exception, strlen(ending->exception)))
            next = stpcpy(stpcpy(next, ending->exception), "\n");
        next = stpcpy(next, "...");
    }
    for (; start < end; start++)
        *next++ = (char)(*start ? *start : '?');
    *next = '\0';
    if (was_refused(ending))
        stpcpy(next, "\n" GB_SANDBOX_HINT);
    return words;
}
