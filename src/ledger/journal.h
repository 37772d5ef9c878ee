/* The record of finished outputs that --resume goes by.
 *
 * Each shard appends to a file of its own: a line with the format's version, then one receipt a
 * line. A receipt is a digest of the case's name, its input, the program and the output.
 * It is written after the output, and matches only if all four are still the same, so a torn,
 * lost or stale line can cost a repeat but never a wrong result. */
#pragma once

#include "base/buffer.h"
#include "ledger/own_outputs.h"

typedef struct gb_journal {
    int fd; /* -1 until opened */
    gb_id_set receipts;
} gb_journal;

/* Loads every shard's receipts. A newer format is a usage error. */
bool gb_journal_load(gb_journal *journal, const char *path, gb_error *error);
/* With `resume`, appends to the share's journal. Else starts it anew. */
bool gb_journal_open(gb_journal *journal, const char *directory, const char *share, bool resume,
                     gb_error *error);
/* Threads may call this at once. */
void gb_journal_add(gb_journal *journal, uint64_t receipt);
void gb_journal_close(gb_journal *journal);
