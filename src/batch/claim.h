/* A run's hold on an output directory.
 *
 * One lock file has a byte for each possible shard. A shard locks its byte and an unsharded run
 * locks them all. The system drops a lock when its process dies, so a free byte means that the
 * temporary files which bear that shard's name are leftovers. */
#pragma once

#include "set/shard.h"

enum {
    GB_SHARE_NAME_MAX = 32
};

typedef struct gb_claim {
    int lock_fd;
    char share[GB_SHARE_NAME_MAX]; /* "all", or "I-of-N" */
    bool ours;                     /* it held a journal or a report of gridbatch's */
    bool empty;                    /* it held nothing but gridbatch's hidden files */
} gb_claim;

/* Sets `ours` and `empty`, and changes nothing in the directory. */
bool gb_claim_look(gb_claim *claim, const char *path, gb_error *error);
/* Locks the directory, looks into it, and clears away dead runs' leftovers. */
bool gb_claim_take(gb_claim *claim, const char *directory, gb_shard shard, gb_error *error);
void gb_claim_release(gb_claim *claim);
