/* Spreading the light work before and after a run's loop over threads. They are plain ones, since
 * a process that has used OpenMP cannot use it in a child. */
#pragma once

#include <stddef.h>

enum {
    GB_MOST_PARTS = 64,
    GB_LARGEST_ITEM = 256 /* to sort, in bytes */
};

typedef struct gb_part_of_work {
    size_t number, first, end;
} gb_part_of_work;

/* How many parts are worth making of `count` items that take about a microsecond each. One, under
 * a tight `ulimit -v`, since a thread leaves its address space behind. */
size_t gb_count_parts(size_t count, unsigned threads);
/* Calls `work` for each of that many ranges, at once as far as the system allows. */
void gb_split(size_t count, size_t parts, void (*work)(void *context, gb_part_of_work part),
              void *context);
/* As qsort. */
void gb_split_sort(void *items, size_t count, size_t size, unsigned threads,
                   int (*order)(const void *left, const void *right));
