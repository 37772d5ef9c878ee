#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ROUNDS = 8,
    BUFFERS = 12,
    BUFFER_BYTES = 1 << 18
};

circumstances trial;
static char *buffers[BUFFERS];

_Noreturn void fail(const char *check, const char *condition) {
    fprintf(stderr, "%s: %s: size %zu, density %u/64, round %u: %s\n", trial.kernels->name, check,
            trial.size, trial.density, trial.round, condition);
    exit(1);
}

uint64_t random_word(void) {
    trial.random ^= trial.random << 13;
    trial.random ^= trial.random >> 7;
    return trial.random ^= trial.random << 17;
}

uint32_t below(size_t limit) {
    return (uint32_t)((random_word() >> 32) * limit >> 32);
}

bool by_density(void) {
    return below(64) < trial.density;
}

bool map_buffers(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < BUFFERS; i++) {
        char *map =
            mmap(NULL, BUFFER_BYTES + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (map == MAP_FAILED || mprotect(map + page, BUFFER_BYTES, PROT_READ | PROT_WRITE) != 0)
            return false;
        buffers[i] = map + page;
    }
    return true;
}

void *guarded(size_t size) {
    REQUIRE(size <= BUFFER_BYTES && trial.buffers_taken < BUFFERS);
    char *bytes = buffers[trial.buffers_taken++] + (trial.round % 4 == 3 ? 0 : BUFFER_BYTES - size);
    return memset(bytes, 0xa5, size);
}

uint64_t *new_words(size_t words) {
    return guarded(words * sizeof(uint64_t));
}

uint32_t *new_list(size_t count) {
    return guarded(count * sizeof(uint32_t) + GB_KERNEL_SLACK);
}

gb_pairs new_pairs(size_t room) {
    uint32_t *left = new_list(room);
    return (gb_pairs){left, new_list(room), 0};
}

bool bit(const uint64_t *bits, size_t index) {
    return bits[index / 64] >> index % 64 & 1;
}

uint64_t *random_bits(size_t words, unsigned density) {
    uint64_t *bits = new_words(words);
    for (size_t i = 0; i < 64 * words; i++)
        bits[i / 64] = bits[i / 64] << 1 | (below(64) < density);
    return bits;
}

size_t count_bits(const uint64_t *bits, size_t words) {
    size_t count = 0;
    for (size_t i = 0; i < 64 * words; i++)
        count += bit(bits, i);
    return count;
}

void run_trials(void (*check)(void)) {
    static const size_t sizes[] = {0,  1,  2,  3,   7,   8,   9,   15,  16,  17,  31,  32,  33,  47,
                                   63, 64, 65, 100, 127, 128, 129, 191, 192, 255, 256, 257, 1025};
    static const unsigned densities[] = {0, 1, 8, 16, 32, 48, 63, 64};
    trial.random = UINT64_C(0x9e3779b97f4a7c15);
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        for (size_t d = 0; d < sizeof densities / sizeof *densities; d++) {
            for (trial.round = 0; trial.round < ROUNDS; trial.round++) {
                trial.size = sizes[s];
                trial.density = densities[d];
                trial.buffers_taken = 0;
                check();
            }
        }
    }
}
