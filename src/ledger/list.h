/* Reading the lists that tell gridbatch's own outputs from other files called NAME.out, so that
 * nothing else is replaced, and an answer is never verified against itself.
 *
 * A list holds paths within its directory, each followed by a NUL. A path without ".out" stands for
 * NAME.out and NAME.out.gz. Version 0.1.0 kept no list, but its reports name the cases whose
 * outputs were written. */
#pragma once

#include "base/id_set.h"

#include <limits.h>
#include <stdio.h>

#define GB_LOCK_NAME ".gridbatch-lock"
/* A file whose name starts so shows that a run has written to its folder. */
#define GB_JOURNAL_PREFIX ".gridbatch-journal"
/* Added to a journal's name, for its list. */
#define GB_NAMES_SUFFIX ".names"
/* A report that was set aside. */
#define GB_OLD_REPORT_PREFIX ".gridbatch-old-report-"

/* All zero knows of none. One thread only. */
typedef struct gb_own_outputs {
    gb_id_set listed;      /* digests of real paths */
    gb_id_set directories; /* those whose lists have been read */
    gb_buffer folder;      /* of the last file that was asked about, as it was spelled */
    char real_folder[PATH_MAX];
    bool failed; /* memory ran out, so an answer may have been wrong */
} gb_own_outputs;

bool gb_lists_outputs(const char *name);
/* Appends the names in such a file, each with its NUL, and closes it. `file` may be NULL. */
void gb_read_output_names(const char *name, FILE *file, gb_buffer *names);
/* Does that for each file in the directory, or for the reports alone. */
void gb_read_directory_names(const char *directory, bool reports_only, gb_buffer *names);
/* The length of NAME in NAME.out or NAME.out.gz, or 0. */
size_t gb_output_stem(const char *path);
/* report.json or a shard's. */
bool gb_is_named_like_report(const char *name);
/* Adds each name, after `folder`, which ends in a slash or is empty, and frees the names.
 * False if memory ran out. */
bool gb_add_output_ids(gb_id_set *ids, const char *folder, gb_buffer *names);
/* Whether `path` is called like an output, and the ids hold it. */
bool gb_names_output(const gb_id_set *ids, const char *path);

/* Whether the file at `path` is an output, or would be taken for one if it existed. */
bool gb_is_own_output(gb_own_outputs *own, const char *path, bool may_be_link);
void gb_own_outputs_free(gb_own_outputs *own);
