/* A file that will hold a run's report. If the run dies, the report of the one before must neither
 * pass for its own nor be lost, so that is moved to a hidden name until the new one is written. */
#pragma once

#include "batch/gate.h"

#define GB_OLD_REPORT_PREFIX ".gridbatch-old-report-"

typedef struct gb_report_file {
    gb_target target;
    gb_place place;
    char old_path[PATH_MAX];
    bool set_aside, written;
} gb_report_file;

/* Touches nothing yet. With a `share`, this is an output directory's own report. `path` must last.
 */
bool gb_report_file_init(gb_report_file *file, const char *path, const char *share,
                         gb_error *error);
/* Moves the file only if it is a report of gridbatch's. */
bool gb_report_file_set_aside(gb_report_file *file, gb_error *error);
/* For a run that was refused before it began. */
void gb_report_file_put_back(gb_report_file *file);
/* May be called again. If that fails, the report that was written first is removed. */
bool gb_report_file_write(gb_report_file *file, const gb_gate *gate, gb_file_options options,
                          gb_content report, gb_error *error);

/* Whether the file's first bytes match one of the patterns, which end in NULL. */
bool gb_file_starts_like(int directory, const char *name, const char *const *patterns);
