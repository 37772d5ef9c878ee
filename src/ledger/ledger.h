/* What an output directory records about itself, in hidden files. Each share of a set, which is a
 * shard or the whole, appends to files of its own and reads those of all.
 *
 * The lock has a byte for each possible shard. A shard locks its byte and an unsharded run locks
 * them all. The system drops a lock when its process dies.
 *
 * The list (see list.h) says which files gridbatch wrote. A name is listed before its file appears.
 *
 * The journal has a receipt for each finished output: a digest of all that decided it, and of its
 * bytes. So a torn, lost or stale line can cost a repeat, but never a wrong result.
 *
 * A mark says that a case's last run failed, so that its output is older than that. */
#pragma once

#include "base/shard.h"
#include "ledger/list.h"

enum {
    GB_SHARE_NAME_MAX = 32
};

typedef struct gb_ledger {
    const char *directory;
    gb_shard shard;
    bool resume, sync;
    /* The rest is its own. */
    char share[GB_SHARE_NAME_MAX]; /* "all", or "I-of-N" */
    bool used;                     /* a run has written there before */
    bool holds_files;              /* that are not hidden */
    bool holds_others;             /* than outputs and reports */
    bool holds_marks;
    bool has_locks; /* the file system does */
    int lock_fd, list_fd, journal_fd;
    gb_id_set listed, receipts;
} gb_ledger;

/* Changes nothing, but locks a directory that is used, and to resume reads its journals. A usage
 * error, here or on entering, means that another run holds it, or that a newer gridbatch wrote it.
 */
bool gb_ledger_open(gb_ledger *self, gb_error *error);
/* Makes and locks the directory, clears dead runs' temporary files, and reads the lists. */
bool gb_ledger_enter(gb_ledger *self, gb_error *error);
void gb_ledger_close(gb_ledger *self);

/* Threads may call the rest at once. What is added counts from the next run on. */

/* `file` is an output's path within the directory. */
bool gb_ledger_lists(const gb_ledger *self, const char *file);
bool gb_ledger_list(const gb_ledger *self, const char *file, gb_error *error);

/* A seal in the list is a digest that is later asked for. */
bool gb_ledger_has_seal(const gb_ledger *self, uint64_t seal);
bool gb_ledger_seal(const gb_ledger *self, uint64_t seal, gb_error *error);

void gb_ledger_add_receipt(const gb_ledger *self, uint64_t receipt);
/* Drops the share's receipts so far. */
bool gb_ledger_drop_receipts(const gb_ledger *self);

bool gb_ledger_mark(const gb_ledger *self, const char *name, bool failed, gb_error *error);

/* The marks for a folder of outputs, which may lie anywhere within an output directory. */
typedef struct gb_marks {
    char directory[PATH_MAX];
    char folder[PATH_MAX]; /* within that: empty, or ending in a slash */
} gb_marks;

void gb_marks_find(gb_marks *self, const char *outputs);
/* Whether the case of that name has one. `path` is where. */
bool gb_marks_have(const gb_marks *self, const char *name, char path[PATH_MAX]);
