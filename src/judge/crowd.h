/* The cases that are at work at once. They slow each other down, so a timeout among them counts
 * only after it has happened again with the others held back. */
#pragma once

#include "result/record.h"

#include <pthread.h>

typedef struct gb_crowd {
    pthread_rwlock_t gate;
    uint64_t arrivals, present; /* atomic */
    bool fail_fast, timeout_confirmed;
} gb_crowd;

void gb_crowd_init(gb_crowd *crowd, bool fail_fast);
void gb_crowd_destroy(gb_crowd *crowd);

/* Makes the attempt, and after a timeout in company makes it again alone. */
void gb_crowd_attempt(gb_crowd *crowd, void (*attempt)(void *context, gb_record *record),
                      void *context, gb_record *record);
