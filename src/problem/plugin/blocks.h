/* The memory of a task's grids, a block to a grid. Blocks are handed out in the same order for each
 * case, so that a case finds those of the last one ready. All zero is empty. */
#pragma once

#include "base/buffer.h"

typedef struct gb_blocks {
    gb_buffer list; /* of gb_buffer */
    size_t used;    /* the first so many */
} gb_blocks;

/* One to reserve memory in. The pointer lasts until the next call. NULL when memory runs out. */
gb_buffer *gb_blocks_take(gb_blocks *blocks);
/* Notes how much of the latest block is needed. */
void gb_blocks_settle(gb_blocks *blocks, size_t size);
/* Of the block that holds the address, if there is one. */
void gb_blocks_give_back(gb_blocks *blocks, const void *address);
/* Takes all back, and frees what the last case did not need. */
void gb_blocks_begin_case(gb_blocks *blocks);
void gb_blocks_free(gb_blocks *blocks);
