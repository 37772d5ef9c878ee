#include "judge/supervisor/launch.h"

#include "base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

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
