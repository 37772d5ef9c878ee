/* A run's hold on an output directory.
 *
 * One lock file has a byte for each possible shard. A shard locks its byte and an unsharded run
 * locks them all. The system drops a lock when its process dies. */
#pragma once

#include "base/shard.h"

enum {
    GB_SHARE_NAME_MAX = 32
};

typedef struct gb_claim {
    int lock_fd;    /* -1 until locked */
    bool has_locks; /* the file system does */
    gb_shard shard;
    char share[GB_SHARE_NAME_MAX]; /* "all", or "I-of-N" */
    bool ours;                     /* it held a journal or a report of gridbatch's */
    bool empty;                    /* it held nothing but gridbatch's hidden files */
} gb_claim;

void gb_name_share(gb_shard shard, char name[GB_SHARE_NAME_MAX]);
/* Whether a file in this open directory is the report that a run leaves there. */
bool gb_is_own_report(int directory, const char *name);
/* Sets `ours` and `empty`, and changes nothing in the directory. */
bool gb_claim_look(gb_claim *claim, const char *path, gb_error *error);
/* A usage error if another run holds the lock. */
bool gb_claim_lock(gb_claim *claim, const char *directory, gb_error *error);
/* Clears away dead runs' temporary files. */
void gb_claim_sweep(const gb_claim *claim, const char *directory);
void gb_claim_release(gb_claim *claim);
