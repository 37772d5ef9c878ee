/* Many small allocations that are freed together. All zero is an empty arena. One thread only. */
#pragma once

#include "base/buffer.h"

typedef struct gb_arena {
    struct gb_arena_block *newest;
    size_t used, capacity;
} gb_arena;

/* Zeroed and aligned for pointers and 64-bit numbers. NULL when memory runs out. */
void *gb_arena_allocate(gb_arena *arena, size_t size);
/* A copy of `size` bytes, with a NUL after them. */
char *gb_arena_copy(gb_arena *arena, const char *text, size_t size);
/* A copy of what the buffer holds, which is then freed. NULL also if the buffer has failed. */
char *gb_arena_take(gb_arena *arena, gb_buffer *buffer);
void gb_arena_free(gb_arena *arena);
