/* Telling gridbatch's own outputs from other files called NAME.out, so that an answer is never
 * verified against itself.
 *
 * Before a run writes, it lists the names of its outputs beside its journal, each followed by a
 * NUL. The first release kept no list. Where a journal has none, the outputs are taken to be the
 * files that were changed between the making of the lock file and the journal's last line. */
#pragma once

#include "base/id_set.h"

#include <limits.h>

#define GB_LOCK_NAME ".gridbatch-lock"
/* A file whose name starts so shows that a run has written to its folder. */
#define GB_JOURNAL_PREFIX ".gridbatch-journal"
/* Added to a journal's name, for its list. */
#define GB_NAMES_SUFFIX ".names"

/* All zero knows of none. One thread only. */
typedef struct gb_own_outputs {
    gb_id_set listed;      /* by gb_output_id */
    gb_buffer directories; /* the output directories that were found so far */
    gb_buffer folder;      /* of the last file that was asked about, as it was spelled */
    char real_folder[PATH_MAX];
    bool failed; /* memory ran out, so an answer may have been wrong */
} gb_own_outputs;

/* `folder` ends in a slash, and `name` lacks its ".out". */
uint64_t gb_output_id(const char *folder, const char *name, size_t size);
/* Adds the ids of the names that a list holds, as outputs in `folder`. False if memory ran out. */
bool gb_read_output_names(const char *list, const char *folder, gb_id_set *ids);
/* Whether `path` is called like an output, and the ids hold it. */
bool gb_names_output(const gb_id_set *ids, const char *path);

/* Whether the file at `path`, which may be a link only if `may_be_link`, is an output. */
bool gb_is_own_output(gb_own_outputs *own, const char *path, bool may_be_link);
void gb_own_outputs_free(gb_own_outputs *own);
