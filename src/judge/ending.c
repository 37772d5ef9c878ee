#include "judge/ending.h"

#include "base/numbers.h"
#include "judge/runner.h"

#include <ctype.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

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
