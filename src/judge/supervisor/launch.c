#include "judge/supervisor/launch.h"

#include "base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PIPE_BYTES = 1 << 20
};

static char bytes[64 * 1024];

/* The writing ends stay open here, so that the pipes never report their end. */
bool streams_open(streams *self) {
    *self = (streams){{-1, -1}, {-1, -1}, false};
    if (pipe2(self->output, O_CLOEXEC) != 0 || pipe2(self->errors, O_CLOEXEC) != 0)
        return false;
    fcntl(self->output[0], F_SETFL, O_NONBLOCK);
    fcntl(self->errors[0], F_SETFL, O_NONBLOCK);
    return true;
}

bool streams_drain_output(streams *self, gb_ending *ending) {
    off_t end = (off_t)ending->output_bytes;
    ssize_t got =
        splice(self->output[0], NULL, GB_WIRE_OUTPUT, &end, PIPE_BYTES, SPLICE_F_NONBLOCK);
    if (got < 0 && errno != EAGAIN) {
        /* gridbatch tells a file-size limit by the size. */
        ending->start_failure = errno == EFBIG ? 0 : errno;
        return read(self->output[0], bytes, sizeof bytes) > 0;
    }
    /* A program with much to say then waits for us less often. */
    if (ending->output_bytes < sizeof bytes && end >= (off_t)sizeof bytes)
        fcntl(self->output[0], F_SETPIPE_SZ, PIPE_BYTES);
    ending->output_bytes = (uint64_t)end;
    return got > 0;
}

/* Java names an exception above its trace, which may be far longer than the tail that is kept. */
static void note_exception(streams *self, size_t size, gb_ending *ending) {
    static const char start[] = "Exception in thread ";
    const char *at = self->in_exception     ? bytes
                     : ending->exception[0] ? NULL
                                            : memmem(bytes, size, start, strlen(start));
    size_t kept = strlen(ending->exception);
    for (; at && at < bytes + size &&
           (self->in_exception = *at != '\n' && kept < sizeof ending->exception - 1);
         at++)
        ending->exception[kept++] = (char)(*at ? *at : '?');
}

/* A phrase may begin in what came before, which is the end of the tail. */
static void note_phrases(size_t size, gb_ending *ending) {
    static const char phrases[GB_SAID_COUNT][40] = {[GB_SAID_PARTIAL] = "partially correct",
                                                    [GB_SAID_POINTS] = "points",
                                                    [GB_SAID_TRACEBACK] =
                                                        "Traceback (most recent call last)",
                                                    [GB_SAID_ASSERTION] = "AssertionError"};
    char seam[2 * sizeof *phrases];
    size_t before = GB_MIN(ending->stderr_size, sizeof *phrases),
           after = GB_MIN(size, sizeof *phrases);
    memcpy(seam, ending->stderr_tail + ending->stderr_size - before, before);
    memcpy(seam + before, bytes, after);
    for (gb_said i = 0; i < GB_SAID_COUNT; i++)
        ending->said[i] |= memmem(seam, before + after, phrases[i], strlen(phrases[i])) ||
                           memmem(bytes, size, phrases[i], strlen(phrases[i]));
}

bool streams_drain_errors(streams *self, gb_ending *ending) {
    ssize_t got = read(self->errors[0], bytes, sizeof bytes);
    if (got <= 0)
        return false;
    ending->other_bytes += (size_t)got;
    note_exception(self, (size_t)got, ending);
    note_phrases((size_t)got, ending);
    size_t fresh = GB_MIN((size_t)got, GB_STDERR_KEPT);
    size_t kept = GB_MIN(ending->stderr_size, GB_STDERR_KEPT - fresh);
    memmove(ending->stderr_tail, ending->stderr_tail + ending->stderr_size - kept, kept);
    memcpy(ending->stderr_tail + kept, bytes + got - fresh, fresh);
    ending->stderr_size = (uint32_t)(kept + fresh);
    return true;
}

void streams_close(streams *self) {
    const int ends[] = {self->output[0], self->output[1], self->errors[0], self->errors[1]};
    for (size_t i = 0; i < GB_COUNT(ends); i++)
        if (ends[i] >= 0)
            close(ends[i]);
}

typedef struct child_state {
    const launch_plan *plan;
    int rules, failure;
} child_state;

static void set_limit(int resource, uint64_t value) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = GB_MIN(value, limit.rlim_max);
    setrlimit(resource, &limit);
}

/* Opened anew, so that the program has a position and flags of its own. */
static bool open_stream(int stream, const char *path, int flags) {
    int fd = open(path, flags | O_CLOEXEC);
    return fd >= 0 && dup2(fd, stream) >= 0;
}

static bool connect_streams(const launch_plan *plan) {
    _Static_assert(GB_WIRE_INPUT == 4, "spelled out below");
    return open_stream(STDIN_FILENO, "/proc/self/fd/4", O_RDONLY) &&
           dup2(plan->stdout_fd, STDOUT_FILENO) >= 0 &&
           dup2(plan->request->is_tool ? STDOUT_FILENO : plan->stderr_fd, STDERR_FILENO) >= 0;
}

/* Runs in the supervisor's memory, which waits meanwhile: system calls only. */
static int become_program(void *argument) {
    child_state *state = argument;
    const launch_plan *plan = state->plan;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    set_limit(RLIMIT_STACK, plan->request->stack_bytes);
    /* The byte too many is what shows that the limit was broken. */
    set_limit(RLIMIT_FSIZE, plan->request->output_bytes + 1);
    set_limit(RLIMIT_CORE, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (connect_streams(plan) && (!plan->directory || chdir(plan->directory) == 0) &&
        (!plan->land || confine_self(state->rules)))
        execve(plan->words[0], plan->words, plan->environment);
    state->failure = errno;
    return 127;
}

pid_t launch(const launch_plan *plan) {
    static _Alignas(64) char stack[64 * 1024];
    child_state state = {.plan = plan};
    if (plan->land && (state.rules = confine_make_rules(plan->land)) < 0)
        return -1;
    pid_t pid =
        clone(become_program, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, &state);
    if (plan->land)
        close(state.rules);
    if (pid < 0 || !state.failure)
        return pid;
    waitpid(pid, NULL, 0);
    errno = state.failure;
    return -1;
}
