#include "commands/bench_settings.h"

#include "base/cpu.h"
#include "base/numbers.h"
#include "kernels/kernels.h"

#include <stdio.h>
#include <string.h>

enum {
    DEFAULT_ROUNDS = 5,
    LONGEST_WORD = 32
};

/* Takes the next word of a list with commas. The list is NULL after its last. */
static void take_word(const char **list, char word[LONGEST_WORD]) {
    size_t size = strcspn(*list, ",");
    snprintf(word, LONGEST_WORD, "%.*s", (int)GB_MIN(size, LONGEST_WORD), *list);
    *list = (*list)[size] ? *list + size + 1 : NULL;
}

static bool choose_threads(const char *list, bool *chosen, gb_error *error) {
    unsigned cpus = gb_default_threads();
    for (unsigned threads = 1; !list && threads < 2 * cpus; threads *= 2)
        chosen[GB_MIN(threads, cpus)] = true;
    for (char word[LONGEST_WORD]; list;) {
        uint64_t threads;
        take_word(&list, word);
        if (!gb_parse_number(word, &threads) || threads < 1 || threads > GB_MAX_THREADS)
            return gb_fail(error, GB_ERROR_USAGE,
                           "--jobs takes numbers from 1 to %d between commas, not '%s'",
                           GB_MAX_THREADS, word);
        chosen[threads] = true;
    }
    return true;
}

/* Sets a bit for each, by its index. */
static bool choose_kernels(const char *list, unsigned *chosen, gb_error *error) {
    const gb_kernels *kernels = list ? NULL : gb_kernels_choose(error);
    if (!list && !kernels)
        return false;
    list = list ? list : kernels->name;
    for (char word[LONGEST_WORD]; list;) {
        take_word(&list, word);
        size_t index = 0;
        while ((kernels = gb_kernels_at(index)) && strcmp(kernels->name, word) != 0)
            index++;
        if (!kernels)
            return gb_fail(error, GB_ERROR_USAGE,
                           "--kernel: this CPU has no kernel '%s'; 'gridbatch info' lists its own",
                           word);
        *chosen |= 1U << index;
    }
    return true;
}

bool cli_plan_bench(const cli_arguments *arguments, gb_bench *bench, gb_error *error) {
    bool has_threads[GB_MAX_THREADS + 1] = {false};
    unsigned kernels = 0;
    if (!choose_threads(arguments->job_list, has_threads, error) ||
        !choose_kernels(arguments->kernel_list, &kernels, error))
        return false;
    gb_arena *arena = &bench->study.run.arena;
    bench->rounds = arguments->rounds ? arguments->rounds : DEFAULT_ROUNDS;
    gb_buffer list = {0};
    for (size_t index = 0; kernels >> index; index++)
        for (unsigned threads = 1; kernels >> index & 1 && threads <= GB_MAX_THREADS; threads++) {
            if (!has_threads[threads])
                continue;
            gb_configuration added = {
                threads, gb_kernels_at(index)->name,
                .rounds =
                    gb_arena_allocate(arena, bench->rounds * GB_READING_COUNT * sizeof(double))};
            list.failed |= !added.rounds;
            gb_buffer_append(&list, &added, sizeof added);
        }
    bench->count = list.size / sizeof(gb_configuration);
    bench->configurations =
        list.failed ? NULL : (gb_configuration *)(void *)gb_arena_copy(arena, list.data, list.size);
    gb_buffer_free(&list);
    return bench->configurations || gb_fail_memory(error);
}
