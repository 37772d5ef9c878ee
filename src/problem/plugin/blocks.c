#include "problem/plugin/blocks.h"

#include "base/numbers.h"

enum {
    SMALL_BYTES = 4096
};

static gb_buffer *block_at(const gb_blocks *blocks, size_t index) {
    return (gb_buffer *)(void *)blocks->list.data + index;
}

static size_t count_of(const gb_blocks *blocks) {
    return blocks->list.size / sizeof(gb_buffer);
}

gb_buffer *gb_blocks_take(gb_blocks *blocks) {
    if (blocks->used == count_of(blocks) &&
        !gb_buffer_append(&blocks->list, &(gb_buffer){0}, sizeof(gb_buffer)))
        return NULL;
    return block_at(blocks, blocks->used++);
}

/* A block's `size` is the most that the case at hand has needed of it. */
void gb_blocks_settle(gb_blocks *blocks, size_t size) {
    gb_buffer *block = block_at(blocks, blocks->used - 1);
    block->size = GB_MAX(block->size, size);
}

void gb_blocks_give_back(gb_blocks *blocks, const void *address) {
    for (size_t i = blocks->used; i-- > 0;) {
        gb_buffer block = *block_at(blocks, i);
        if ((uintptr_t)address - (uintptr_t)block.data < block.capacity) {
            *block_at(blocks, i) = *block_at(blocks, --blocks->used);
            *block_at(blocks, blocks->used) = block;
            return;
        }
    }
}

void gb_blocks_begin_case(gb_blocks *blocks) {
    size_t needed = 0;
    for (size_t i = 0; i < count_of(blocks); i++) {
        gb_buffer *block = block_at(blocks, i);
        if (!block->size || block->capacity > 4 * block->size + SMALL_BYTES)
            gb_buffer_free(block);
        else
            needed = i + 1;
        block->size = 0;
    }
    blocks->list.size = needed * sizeof(gb_buffer);
    blocks->used = 0;
}

void gb_blocks_free(gb_blocks *blocks) {
    for (size_t i = 0; i < count_of(blocks); i++)
        gb_buffer_free(block_at(blocks, i));
    gb_buffer_free(&blocks->list);
}
