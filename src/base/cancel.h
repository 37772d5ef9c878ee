/* A request to stop, which any thread or signal handler may raise. */
#pragma once

#include <stdbool.h>

typedef struct gb_cancel {
    int raised;
} gb_cancel;

static inline void gb_cancel_raise(gb_cancel *cancel) {
    __atomic_store_n(&cancel->raised, 1, __ATOMIC_RELAXED);
}

static inline void gb_cancel_lower(gb_cancel *cancel) {
    __atomic_store_n(&cancel->raised, 0, __ATOMIC_RELAXED);
}

/* NULL is never raised. */
static inline bool gb_cancelled(const gb_cancel *cancel) {
    return cancel && __atomic_load_n(&cancel->raised, __ATOMIC_RELAXED);
}
