#include "batch/threads.h"

#include <pthread.h>
#include <stdlib.h>

static void *pass_gate(void *gate) {
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

unsigned gb_affordable_threads(unsigned wanted) {
    if (wanted <= 1)
        return wanted;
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
