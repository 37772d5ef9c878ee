#include "judge/crowd.h"

void gb_crowd_init(gb_crowd *crowd, bool fail_fast) {
    /* Whoever waits to be alone must not be overtaken for ever. */
    *crowd = (gb_crowd){.gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                        .fail_fast = fail_fast};
}

void gb_crowd_destroy(gb_crowd *crowd) {
    pthread_rwlock_destroy(&crowd->gate);
}

void gb_crowd_attempt(gb_crowd *crowd, void (*attempt)(void *context, gb_record *record),
                      void *context, gb_record *record) {
    pthread_rwlock_rdlock(&crowd->gate);
    bool first_in = __atomic_add_fetch(&crowd->present, 1, __ATOMIC_SEQ_CST) == 1;
    uint64_t arrival = __atomic_add_fetch(&crowd->arrivals, 1, __ATOMIC_SEQ_CST);
    first_in = first_in && __atomic_load_n(&crowd->present, __ATOMIC_SEQ_CST) == 1;
    attempt(context, record);
    bool alone = first_in && __atomic_load_n(&crowd->arrivals, __ATOMIC_SEQ_CST) == arrival;
    __atomic_sub_fetch(&crowd->present, 1, __ATOMIC_SEQ_CST);
    pthread_rwlock_unlock(&crowd->gate);
    if (alone || record->status != GB_STATUS_TIMEOUT)
        return;

    gb_record_reset(record);
    pthread_rwlock_wrlock(&crowd->gate);
    if (!crowd->fail_fast || !crowd->timeout_confirmed) {
        record->status = GB_STATUS_OK;
        attempt(context, record);
        crowd->timeout_confirmed |= record->status == GB_STATUS_TIMEOUT;
    }
    pthread_rwlock_unlock(&crowd->gate);
}
