/* Cases that are at work at once slow each other down, so a timeout among them counts
 * only after it has happened again with the others held back. */
#pragma once

#include "result/record.h"

#include <pthread.h>

typedef struct gb_timeout_retry {
    pthread_rwlock_t gate;
    uint64_t arrivals, present; /* atomic */
    bool fail_fast, timeout_confirmed;
} gb_timeout_retry;

void gb_timeout_retry_init(gb_timeout_retry *retry, bool fail_fast);
void gb_timeout_retry_destroy(gb_timeout_retry *retry);

/* Makes the attempt, and after a timeout in company makes it again alone. */
void gb_timeout_retry_attempt(gb_timeout_retry *retry,
                              void (*attempt)(void *context, gb_record *record), void *context,
                              gb_record *record);
