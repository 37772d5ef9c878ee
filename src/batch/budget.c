#include "batch/budget.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <malloc.h>

enum {
    PROCESS_BYTES = 16 << 20 /* at least: code, libraries, cases and records */
};

void gb_budget_init(gb_budget *budget, uint64_t bytes) {
    uint64_t taken = GB_MAX(PROCESS_BYTES, bytes ? gb_resident_memory() + PROCESS_BYTES / 2 : 0);
    if (!bytes)
        bytes = gb_free_memory() / 5 * 4;
    *budget = (gb_budget){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                          .total = !bytes          ? UINT64_MAX
                                   : bytes > taken ? bytes - taken
                                                   : 0};
}

void gb_budget_destroy(gb_budget *budget) {
    pthread_cond_destroy(&budget->freed);
    pthread_mutex_destroy(&budget->lock);
}

bool gb_budget_cover(gb_budget *budget, uint64_t *share, uint64_t need) {
    if (need <= *share)
        return need > *share / 2 || !__atomic_load_n(&budget->waiting, __ATOMIC_RELAXED);
    return gb_budget_extend(budget, share, need);
}

bool gb_budget_extend(gb_budget *budget, uint64_t *share, uint64_t need) {
    pthread_mutex_lock(&budget->lock);
    bool fits = budget->used == *share || budget->used - *share + need <= budget->total;
    if (fits) {
        budget->used += need - *share;
        *share = need;
    }
    pthread_mutex_unlock(&budget->lock);
    return fits;
}

void gb_budget_exchange(gb_budget *budget, uint64_t *share, uint64_t need) {
    /* malloc keeps what was freed for its own thread, where others cannot use it. */
    if (*share && (need || __atomic_load_n(&budget->waiting, __ATOMIC_RELAXED)))
        malloc_trim(0);
    pthread_mutex_lock(&budget->lock);
    budget->used -= *share;
    pthread_cond_broadcast(&budget->freed);
    __atomic_add_fetch(&budget->waiting, need != 0, __ATOMIC_RELAXED);
    while (need && budget->used && budget->used + need > budget->total)
        pthread_cond_wait(&budget->freed, &budget->lock);
    __atomic_sub_fetch(&budget->waiting, need != 0, __ATOMIC_RELAXED);
    budget->used += *share = need;
    pthread_mutex_unlock(&budget->lock);
}
