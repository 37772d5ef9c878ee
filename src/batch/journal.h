/* The record of finished outputs that --resume goes by.
 *
 * Each shard appends to a file of its own: a line with the format's version, then one receipt a
 * line. A receipt is a digest of the case's name, its input, the program and the output.
 * It is written after the output, and matches only if all four are still the same, so a torn,
 * lost or stale line can cost a repeat but never a wrong result. */
#pragma once

#include "base/buffer.h"
#include "set/layout.h" /* for GB_JOURNAL_PREFIX */

typedef struct gb_journal {
    int fd;
    gb_buffer receipts; /* sorted */
} gb_journal;

/* With `resume`, loads every shard's receipts and appends to its own. Else starts its own anew. */
bool gb_journal_open(gb_journal *journal, const char *directory, const char *share, bool resume,
                     gb_error *error);
bool gb_journal_holds(const gb_journal *journal, uint64_t receipt);
/* Threads may call this at once. */
void gb_journal_add(gb_journal *journal, uint64_t receipt);
void gb_journal_close(gb_journal *journal);
