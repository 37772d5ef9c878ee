/* Calling a kernel on random data, in buffers with guard pages. */
#pragma once

#include "kernels/kernels.h"

/* One call's circumstances. */
typedef struct circumstances {
    const gb_kernels *kernels;
    size_t size;
    unsigned density; /* in 64ths */
    unsigned round;
    size_t buffers_taken;
    uint64_t random;
} circumstances;

extern circumstances trial;

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__func__, #condition))

_Noreturn void fail(const char *check, const char *condition);
uint64_t random_word(void);
uint32_t below(size_t limit);
bool by_density(void);
bool map_buffers(void);
/* Bytes of rubbish that end at a guard page, or in every fourth round start at one. */
void *guarded(size_t size);
uint64_t *new_words(size_t words);
uint32_t *new_list(size_t count);
gb_pairs new_pairs(size_t room);
bool bit(const uint64_t *bits, size_t index);
uint64_t *random_bits(size_t words, unsigned density);
size_t count_bits(const uint64_t *bits, size_t words);
void run_trials(void (*check)(void));

/* Each runs the trials of some kernels. */
void check_text(void);
void check_bits(void);
void check_forest(void);
