#include "batch/threads.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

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
    work(context, (unsigned)omp_get_thread_num());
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
