#include "batch/repeat.h"

#include "base/numbers.h"

#include <stdlib.h>

enum {
    CPU = GB_PHASE_COUNT,
    TOTAL,
    FIELD_COUNT
};

static uint64_t *field(gb_record *record, int index) {
    return index == TOTAL ? &record->total_ns
           : index == CPU ? &record->cpu_ns
                          : &record->phase_ns[index];
}

bool gb_samples_begin(gb_samples *samples, size_t capacity, gb_error *error) {
    *samples = (gb_samples){malloc(FIELD_COUNT * capacity * sizeof(uint64_t)), 0, capacity};
    return samples->series || gb_fail_memory(error);
}

void gb_samples_add(gb_samples *samples, gb_record *record) {
    for (int i = 0; i < FIELD_COUNT; i++)
        samples->series[i * samples->capacity + samples->count] = *field(record, i);
    samples->count++;
}

/* Interpolates between the two nearest values. */
static uint64_t quartile(const uint64_t *sorted, size_t count, size_t which) {
    size_t quarters = (count - 1) * which;
    uint64_t below = sorted[quarters / 4], above = sorted[(quarters + 3) / 4];
    return below + (above - below) * (quarters % 4) / 4;
}

void gb_samples_end(gb_samples *samples, gb_record *record) {
    record->min_ns = record->total_ns;
    for (int i = 0; i < FIELD_COUNT && record->status == GB_STATUS_OK; i++) {
        uint64_t *values = samples->series + i * samples->capacity;
        qsort(values, samples->count, sizeof *values, gb_order_u64);
        *field(record, i) = quartile(values, samples->count, 2);
        if (i == TOTAL) {
            record->min_ns = values[0];
            record->spread_ns =
                quartile(values, samples->count, 3) - quartile(values, samples->count, 1);
        }
    }
    free(samples->series);
}
