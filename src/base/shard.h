/* One of several shares of a set, for one process of many. */
#pragma once

#include "base/error.h"

enum {
    GB_MAX_SHARDS = 1000000
};

typedef struct gb_shard {
    uint32_t index, count; /* the index counts from 1; a count of 0 means the whole set */
} gb_shard;

/* Reads "I/N", or "auto", which asks the launcher's environment. */
bool gb_shard_parse(const char *text, gb_shard *shard, gb_error *error);
