#include "base/split.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_ITEMS = 2048,
    STACK_BYTES = 256 * 1024
};

typedef struct task {
    void (*work)(void *context, gb_part_of_work part);
    void *context;
    gb_part_of_work part;
    pthread_t thread;
    bool started;
} task;

size_t gb_count_parts(size_t count, unsigned threads) {
    size_t parts = GB_MIN(GB_MIN(count / LEAST_ITEMS, threads), GB_MOST_PARTS);
    return parts > 1 && gb_spare_addresses() > UINT64_C(1) << 34 ? parts : 1;
}

static void *run_task(void *given) {
    const task *self = given;
    self->work(self->context, self->part);
    return NULL;
}

void gb_split(size_t count, size_t parts, void (*work)(void *context, gb_part_of_work part),
              void *context) {
    assert(parts >= 1 && parts <= GB_MOST_PARTS);
    task tasks[GB_MOST_PARTS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (size_t i = 0; i < parts; i++) {
        tasks[i] = (task){.work = work,
                          .context = context,
                          .part = {i, count * i / parts, count * (i + 1) / parts}};
        tasks[i].started =
            i && pthread_create(&tasks[i].thread, &attributes, run_task, &tasks[i]) == 0;
    }
    pthread_attr_destroy(&attributes);
    for (size_t i = 0; i < parts; i++)
        if (tasks[i].started)
            pthread_join(tasks[i].thread, NULL);
        else
            run_task(&tasks[i]);
}

typedef struct sorting {
    const char *items;

    size_t count, size, parts;
    int (*order)(const void *left, const void *right);
    const char **from, **to; /* pointers to the items */
    size_t width;            /* how many parts each sorted stretch of `from` has */
} sorting;

static int order_pointers(const void *left, const void *right, void *context) {
    return ((const sorting *)context)
        ->order(*(const char *const *)left, *(const char *const *)right);
}

static void sort_part(void *context, gb_part_of_work part) {
    sorting *self = context;
    for (size_t i = part.first; i < part.end; i++)
        self->from[i] = self->items + i * self->size;
    qsort_r(self->from + part.first, part.end - part.first, sizeof *self->from, order_pointers,
            self);
}

static size_t start_of(const sorting *self, size_t part) {
    return self->count * GB_MIN(part, self->parts) / self->parts;
}

/* Fills the part's range of the merger of two stretches. A search finds where that begins. */
static void merge_part(void *context, gb_part_of_work part) {
    const sorting *self = context;
    size_t pair = part.number - part.number % (2 * self->width);
    size_t first = start_of(self, pair), middle = start_of(self, pair + self->width),
           end = start_of(self, pair + 2 * self->width);
    const char **from = self->from;
    size_t before = part.first - first;
    size_t left = first + (before > end - middle ? before - (end - middle) : 0);
    for (size_t high = GB_MIN(middle, first + before); left < high;) {
        size_t probe = left + (high - left) / 2;
        if (self->order(from[probe], from[middle + before - (probe - first) - 1]) <= 0)
            left = probe + 1;
        else
            high = probe;
    }
    size_t right = middle + before - (left - first);
    for (size_t at = part.first; at < part.end; at++) {
        bool is_left = right == end || (left < middle && self->order(from[left], from[right]) <= 0);
        self->to[at] = from[is_left ? left++ : right++];
    }
}

/* Follows each cycle, so that no second array is needed. */
static void permute(const sorting *self, char *items) {
    char held[GB_LARGEST_ITEM];
    for (size_t start = 0; start < self->count; start++) {
        char *first = items + start * self->size, *hole = first;
        memcpy(held, first, self->size);
        for (size_t at = start; self->from[at];) {
            size_t next = (size_t)(self->from[at] - items) / self->size;
            self->from[at] = NULL;
            memcpy(hole, next == start ? held : items + next * self->size, self->size);
            hole = items + (at = next) * self->size;
        }
    }
}

void gb_split_sort(void *items, size_t count, size_t size, unsigned threads,
                   int (*order)(const void *left, const void *right)) {
    assert(size <= GB_LARGEST_ITEM);
    sorting self = {.items = items,
                    .count = count,
                    .size = size,
                    .parts = gb_count_parts(count, threads),
                    .order = order};
    const char **pointers = self.parts > 1 ? malloc(2 * count * sizeof *pointers) : NULL;
    if (!pointers) {
        if (count)
            qsort(items, count, size, order);
        return;
    }
    self.from = pointers;
    self.to = pointers + count;
    gb_split(count, self.parts, sort_part, &self);
    for (self.width = 1; self.width < self.parts; self.width *= 2) {
        gb_split(count, self.parts, merge_part, &self);
        const char **merged = self.to;
        self.to = self.from;
        self.from = merged;
    }
    permute(&self, items);
    free(pointers);
}
