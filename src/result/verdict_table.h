/* A run's records as a table of cases by solutions. */
#pragma once

#include "result/run.h"

typedef struct gb_verdict_table {
    size_t case_count, solution_count;
    const char **names;      /* in natural order */
    const gb_record **cells; /* case by case */
} gb_verdict_table;

bool gb_verdict_table_make(gb_verdict_table *table, const gb_run *run, gb_error *error);
void gb_verdict_table_free(gb_verdict_table *table);

/* NULL where a merged or edited report has no such record. */
static inline const gb_record *gb_verdict_at(const gb_verdict_table *table, size_t item,
                                             size_t solution) {
    return table->cells[item * table->solution_count + solution];
}
