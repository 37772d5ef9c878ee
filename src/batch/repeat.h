/* The times of one case's passes under --repeat. */
#pragma once

#include "result/record.h"

#include <stddef.h>

typedef struct gb_samples {
    uint64_t *series; /* `capacity` values for each timed field */
    size_t count, capacity;
} gb_samples;

bool gb_samples_begin(gb_samples *samples, size_t capacity, gb_error *error);
void gb_samples_add(gb_samples *samples, gb_record *record);
/* Gives an `ok` record the medians, the least total and its interquartile range. Frees the rest. */
void gb_samples_end(gb_samples *samples, gb_record *record);
