#include "base/arena.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_BYTES = 64 * 1024
};

struct gb_arena_block {
    struct gb_arena_block *older;
    uint64_t words[];
};

void *gb_arena_allocate(gb_arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (!arena->newest || size > arena->capacity - arena->used) {
        size_t capacity = GB_MAX(size, (size_t)BLOCK_BYTES);
        struct gb_arena_block *block = calloc(1, sizeof *block + capacity);
        if (!block)
            return NULL;
        block->older = arena->newest;
        *arena = (gb_arena){.newest = block, .capacity = capacity};
    }
    void *memory = (char *)arena->newest->words + arena->used;
    arena->used += size;
    return memory;
}

char *gb_arena_copy(gb_arena *arena, const char *text, size_t size) {
    char *copy = gb_arena_allocate(arena, size + 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

char *gb_arena_take(gb_arena *arena, gb_buffer *buffer) {
    char *copy = buffer->failed
                     ? NULL
                     : gb_arena_copy(arena, buffer->size ? buffer->data : "", buffer->size);
    gb_buffer_free(buffer);
    return copy;
}

void gb_arena_free(gb_arena *arena) {
    while (arena->newest) {
        struct gb_arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
    *arena = (gb_arena){0};
}
