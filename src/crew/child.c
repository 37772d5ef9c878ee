#include "crew/child.h"

#include "base/cpu.h"
#include "base/memory.h"

#include <errno.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SECOND_NS = 1000000000
};

/* An exit status proves nothing, since a plug-in can exit with any. */
struct gb_last_act {
    bool returned, left_thread;
};

static size_t mapped_bytes(const gb_child *child) {
    return child->shared_bytes + sizeof *child->last_act;
}

static sigset_t child_signal(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    return set;
}

/* The parent's exit handlers are not the child's to run. */
_Noreturn static void leave(int status, void *unused) {
    (void)unused;
    fflush(stdout);
    fflush(stderr);
    _exit(status);
}

/* Other threads of the plug-in's would keep the process alive. */
static void on_thread_exit(void *last_act) {
    ((struct gb_last_act *)last_act)->left_thread = true;
    leave(EXIT_FAILURE, NULL);
}

_Noreturn static void live(const gb_child *self, pid_t parent,
                           int (*work)(void *context, void *shared), void *context) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    sigset_t signals = child_signal();
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    on_exit(leave, NULL);
    pthread_cleanup_push(on_thread_exit, self->last_act);
    int status = work(context, self->shared);
    self->last_act->returned = true;
    leave(status, NULL);
    pthread_cleanup_pop(0);
}

bool gb_child_start(gb_child *child, size_t shared_bytes, int (*work)(void *context, void *shared),
                    void *context, gb_error *error) {
    *child = (gb_child){.shared_bytes = shared_bytes};
    if (!(child->shared = gb_share_memory(mapped_bytes(child), error)))
        return false;
    child->last_act = (struct gb_last_act *)((char *)child->shared + shared_bytes);
    sigset_t signals = child_signal();
    /* If it were ignored, as whoever started us may have left it, no wait would tell anything. */
    signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    /* A child has none of libgomp's idle threads, and would wait for them for ever. */
    omp_pause_resource_all(omp_pause_soft);
    fflush(NULL);
    pid_t parent = getpid(), pid = fork();
    int failure = errno;
    /* Neither a sibling nor a process of the plug-in's gets it. */
    madvise(child->shared, mapped_bytes(child), MADV_DONTFORK);
    if (pid == 0)
        live(child, parent, work, context);
    if (pid < 0) {
        gb_child_free(child);
        return gb_fail_errno(error, failure, "cannot start a process for the plug-in");
    }
    child->pid = pid;
    gb_unbind(pid);
    return true;
}

void gb_children_wait(uint64_t ns) {
    sigset_t signals = child_signal();
    sigtimedwait(
        &signals, NULL,
        &(struct timespec){.tv_sec = (time_t)(ns / SECOND_NS), .tv_nsec = (long)(ns % SECOND_NS)});
}

/* Clang's OpenMP runtime makes a file for each forked process, which only a full exit removes. */
static void clear_up_after(pid_t pid) {
#ifdef KMP_VERSION_MAJOR
    char name[64];
    snprintf(name, sizeof name, "/__KMP_REGISTERED_LIB_%ld_%ld", (long)pid, (long)getuid());
    shm_unlink(name);
#else
    (void)pid;
#endif
}

static bool reap(gb_child *child, int options) {
    pid_t found;
    while (child->pid && (found = wait4(child->pid, &child->wait_status, options, &child->usage))) {
        if (found < 0 && errno == EINTR)
            continue;
        clear_up_after(child->pid);
        child->pid = 0;
    }
    return !child->pid;
}

bool gb_child_has_ended(gb_child *child) {
    return reap(child, WNOHANG);
}

void gb_child_kill(gb_child *child) {
    if (child->pid)
        kill(child->pid, SIGKILL);
    reap(child, 0);
}

bool gb_child_finished(const gb_child *child) {
    return !child->pid && WIFEXITED(child->wait_status) && child->last_act->returned;
}

static const char *usual_cause(int number) {
    return number == SIGSEGV   ? ": a bad address, or recursion too deep"
           : number == SIGABRT ? ": a failed assertion, an uncaught exception or a damaged heap"
           : number == SIGFPE  ? ": a division by zero"
           : number == SIGKILL ? ": killed, perhaps for want of memory"
                               : "";
}

gb_fate gb_child_fate(const gb_child *child) {
    gb_fate fate = {"called pthread_exit"};
    int number = WIFSIGNALED(child->wait_status) ? WTERMSIG(child->wait_status) : 0;
    const char *name = number ? sigabbrev_np(number) : NULL;
    if (name)
        snprintf(fate.text, sizeof fate.text, "crashed (SIG%s%s)", name, usual_cause(number));
    else if (number)
        snprintf(fate.text, sizeof fate.text, "crashed (signal %d)", number);
    else if (!child->last_act->left_thread)
        snprintf(fate.text, sizeof fate.text, "called exit(%d)", WEXITSTATUS(child->wait_status));
    return fate;
}

void gb_child_free(gb_child *child) {
    gb_child_kill(child);
    gb_unshare_memory(child->shared, mapped_bytes(child));
    *child = (gb_child){0};
}
