/* Telling gridbatch's own outputs from other files called NAME.out, so that an answer is never
 * verified against itself.
 *
 * Before a run writes, it lists the names of its outputs beside its journal, each followed by a
 * NUL. A name stands for NAME.out and NAME.out.gz, unless it has such an ending itself. Version
 * 0.1.0 kept no list, but its reports name the cases whose outputs were written. */
#pragma once

#include "base/id_set.h"

#include <limits.h>

#define GB_LOCK_NAME ".gridbatch-lock"
/* A file whose name starts so shows that a run has written to its folder. */
#define GB_JOURNAL_PREFIX ".gridbatch-journal"
/* Added to a journal's name, for its list. */
#define GB_NAMES_SUFFIX ".names"
/* A report that waits to be replaced. */
#define GB_OLD_REPORT_PREFIX ".gridbatch-old-report-"
/* One that is hidden from a run with another number of shards. */
#define GB_OTHER_REPORT_PREFIX ".gridbatch-other-report-"

/* All zero knows of none. One thread only. */
typedef struct gb_own_outputs {
    gb_id_set listed;      /* by gb_output_id */
    gb_id_set directories; /* those whose lists have been read */
    gb_buffer folder;      /* of the last file that was asked about, as it was spelled */
    char real_folder[PATH_MAX];
    bool failed; /* memory ran out, so an answer may have been wrong */
} gb_own_outputs;

/* If a file called `name` lists outputs, appends their names from `path`, each with its NUL. */
void gb_read_output_names(const char *name, const char *path, gb_buffer *names);
/* Does that for each file in the directory, or for the reports alone. */
void gb_read_directory_names(const char *directory, bool reports_only, gb_buffer *names);
/* `folder` ends in a slash or is empty, and `name` lacks its ".out". */
uint64_t gb_output_id(const char *folder, const char *name);
/* Adds the id of each name, sorts the set and frees the names. False if memory ran out. */
bool gb_add_output_ids(gb_id_set *ids, const char *folder, gb_buffer *names);
/* Whether `path` is called like an output, and the ids hold it. */
bool gb_names_output(const gb_id_set *ids, const char *path);

/* Whether the file at `path` is an output, or would be taken for one if it existed. */
bool gb_is_own_output(gb_own_outputs *own, const char *path, bool may_be_link);
void gb_own_outputs_free(gb_own_outputs *own);
