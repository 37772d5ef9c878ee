#include "batch/threads.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <fcntl.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    UNLIMITED_STACK_BYTES = 256 << 20
};

void gb_keep_stacks_large(void) {
    struct rlimit limit;
    pthread_attr_t attributes;
    size_t size;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY ||
        pthread_getattr_default_np(&attributes) != 0)
        return;
    if (pthread_attr_getstacksize(&attributes, &size) == 0 && size < UNLIMITED_STACK_BYTES &&
        pthread_attr_setstacksize(&attributes, UNLIMITED_STACK_BYTES) == 0)
        pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

unsigned gb_spare_descriptors(unsigned most) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    unsigned spare = 0;
    for (int fd = 0; spare < most && (rlim_t)fd < limit.rlim_cur; fd++)
        spare += fcntl(fd, F_GETFD) < 0;
    return spare;
}

unsigned gb_threads_within_limits(unsigned wanted, uint64_t bytes, unsigned files) {
    enum {
        ARENA_BYTES = 128 << 20 /* that malloc maps for a thread, to keep half */
    };
    if (wanted < 2)
        return wanted;
    pthread_attr_t attributes;
    size_t stack = 0;
    if (pthread_getattr_default_np(&attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &stack);
        pthread_attr_destroy(&attributes);
    }
    uint64_t by_memory = gb_spare_addresses() / (stack + ARENA_BYTES + bytes);
    unsigned by_files = gb_spare_descriptors(wanted * files) / files;
    return (unsigned)GB_MAX(1, GB_MIN(by_memory, by_files));
}

static void *pass_gate(void *gate) {
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* An OpenMP runtime ends the process when the system refuses it a thread, so this tries first. */
static unsigned affordable_threads(unsigned wanted) {
    pthread_t *threads = malloc(wanted * sizeof *threads);
    if (!threads)
        return 1;
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&gate);
    unsigned started = 0;
    while (started < wanted - 1 && pthread_create(&threads[started], NULL, pass_gate, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (unsigned i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    pthread_mutex_destroy(&gate);
    free(threads);
    /* At a limit, half is left for the cases' memory and for judged programs. */
    return started == wanted - 1 ? wanted : 1 + started / 2;
}

/* Not inlined: Clang starts the OpenMP runtime on entry, and one thread does without it. */
__attribute__((noinline)) static void run_team(unsigned threads, void (*work)(void *, unsigned),
                                               void *context) {
#pragma omp parallel num_threads(threads)
    {
        unsigned thread = (unsigned)omp_get_thread_num();
        /* An `omp for` or a barrier in a user's problem binds to the innermost team. */
#pragma omp parallel num_threads(1)
        work(context, thread);
    }
}

unsigned gb_run_threads(unsigned wanted, void (*work)(void *context, unsigned thread),
                        void *context) {
    unsigned threads = wanted > 1 ? affordable_threads(wanted) : wanted;
    if (threads > 1)
        run_team(threads, work, context);
    else
        work(context, 0);
    return threads;
}
