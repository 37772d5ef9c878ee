#include "judge/program_jobs.h"

#include "base/clock.h"

void gb_timeout_retry_attempt(gb_timeout_retry *retry,
                              void (*attempt)(void *context, gb_record *record), void *context,
                              gb_record *record) {
    uint64_t arrived = gb_now_ns();
    pthread_rwlock_rdlock(&retry->gate);
    uint64_t idle_ns = gb_now_ns() - arrived;
    bool first_in = __atomic_add_fetch(&retry->present, 1, __ATOMIC_SEQ_CST) == 1;
    uint64_t arrival = __atomic_add_fetch(&retry->arrivals, 1, __ATOMIC_SEQ_CST);
    first_in = first_in && __atomic_load_n(&retry->present, __ATOMIC_SEQ_CST) == 1;
    attempt(context, record);
    record->idle_ns = idle_ns;
    bool alone = first_in && __atomic_load_n(&retry->arrivals, __ATOMIC_SEQ_CST) == arrival;
    __atomic_sub_fetch(&retry->present, 1, __ATOMIC_SEQ_CST);
    pthread_rwlock_unlock(&retry->gate);
    if (alone || record->status != GB_STATUS_TIMEOUT)
        return;

    gb_record_reset(record);
    pthread_rwlock_wrlock(&retry->gate);
    if (!retry->fail_fast || !retry->timeout_confirmed) {
        record->status = GB_STATUS_OK;
        idle_ns = gb_now_ns() - arrived;
        attempt(context, record);
        record->idle_ns = idle_ns;
        retry->timeout_confirmed |= record->status == GB_STATUS_TIMEOUT;
    }
    pthread_rwlock_unlock(&retry->gate);
}
