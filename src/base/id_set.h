/* A set of 64-bit digests. All zero is an empty set; free its `ids`. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

typedef struct gb_id_set {
    gb_buffer ids; /* a hash table, in which 0 is a free slot */
    size_t count;
} gb_id_set;

/* False, and ids.failed, when memory runs out. */
bool gb_id_set_add(gb_id_set *set, uint64_t id);
/* Threads may ask at once. */
bool gb_id_set_has(const gb_id_set *set, uint64_t id);
