/* An output directory's reports from runs with another number of shards. A run does not replace
 * them, but if it dies they must not pass for its own. So they are hidden while it lasts. */
#pragma once

#include "base/buffer.h"
#include "ledger/claim.h"

/* Adds to `shares` which are hidden, now or by a run that died. The share's own earlier report, if
 * another run has hidden it, is taken from that run, so that it cannot come back. */
bool gb_other_reports_hide(const char *directory, gb_shard own, gb_buffer *shares, gb_error *error);
/* Brings them back, unless there are newer ones or one of `shard_count` shards is unfinished.
 * Empties the list. */
void gb_other_reports_restore(const char *directory, uint32_t shard_count, gb_buffer *shares);
