/* A set of 64-bit digests: add them, sort once, then ask. All zero is an empty set. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

typedef struct gb_id_set {
    gb_buffer ids;
} gb_id_set;

bool gb_id_set_add(gb_id_set *set, uint64_t id);
void gb_id_set_sort(gb_id_set *set);
/* Threads may ask at once. */
bool gb_id_set_has(const gb_id_set *set, uint64_t id);
