#include "result/statistics.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static int order_names(const void *left, const void *right) {
    return gb_natural_order(*(const char *const *)left, *(const char *const *)right);
}

static void list_names(gb_verdict_table *table, const gb_run *run) {
    const char **names = table->names;
    for (size_t i = 0; i < run->record_count; i++)
        names[i] = run->records[i].name;
    qsort(names, run->record_count, sizeof *names, order_names);
    for (size_t i = 0; i < run->record_count; i++)
        if (i == 0 || strcmp(names[i], names[table->case_count - 1]) != 0)
            names[table->case_count++] = names[i];
}

static void place(gb_verdict_table *table, const gb_record *record) {
    const char **name =
        bsearch(&record->name, table->names, table->case_count, sizeof *name, order_names);
    const gb_record **cell =
        &table->cells[(size_t)(name - table->names) * table->solution_count + record->solution];
    /* Merged runs may have judged the same pair. A pass must not hide a failure. */
    if (!*cell || !gb_status_failed((*cell)->status))
        *cell = record;
}

bool gb_verdict_table_make(gb_verdict_table *table, const gb_run *run, gb_error *error) {
    *table = (gb_verdict_table){.solution_count = run->solution_count,
                                .names = calloc(run->record_count + 1, sizeof(const char *))};
    if (!table->names)
        return gb_fail_memory(error);
    list_names(table, run);
    table->cells = calloc(table->case_count * run->solution_count + 1, sizeof(const gb_record *));
    if (!table->cells) {
        gb_verdict_table_free(table);
        return gb_fail_memory(error);
    }
    for (size_t i = 0; i < run->record_count; i++)
        place(table, &run->records[i]);
    return true;
}

void gb_verdict_table_free(gb_verdict_table *table) {
    free(table->names);
    free(table->cells);
    *table = (gb_verdict_table){0};
}
