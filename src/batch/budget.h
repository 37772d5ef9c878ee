/* Memory that threads share. A thread keeps its share from case to case, as it keeps its buffers,
 * so cases of one size take no lock. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct gb_budget {
    pthread_mutex_t lock;
    pthread_cond_t freed;
    uint64_t total, used;
    unsigned waiting; /* atomic */
} gb_budget;

/* `bytes` is for the whole process. 0 asks for most of what is free. */
void gb_budget_init(gb_budget *budget, uint64_t bytes);
void gb_budget_destroy(gb_budget *budget);

/* Makes the thread's *share cover `need`, without waiting. If it cannot, or if others wait for what
 * the share has to spare, the thread must free its memory and call gb_budget_exchange. */
bool gb_budget_cover(gb_budget *budget, uint64_t *share, uint64_t need);
/* For a case that proves to need more: grows the share if there is room, or no other share. */
bool gb_budget_extend(gb_budget *budget, uint64_t *share, uint64_t need);
/* Gives the share back, and waits for one of `need`, which may be 0. A need beyond the whole budget
 * is met once no other thread has a share. */
void gb_budget_exchange(gb_budget *budget, uint64_t *share, uint64_t need);
