/* The files that will hold a run's reports. If the run dies, the reports of the one before must
 * neither pass for its own nor be lost, so they wait under hidden names until the new are written.
 */
#pragma once

#include "output/gate.h"
#include "result/run.h"

/* All zero is an empty list. */
typedef struct gb_reports {
    gb_buffer files;
    bool sync;
    bool spares_json; /* from being set aside, for now */
} gb_reports;

/* Touches nothing yet. With a `share`, this is an output directory's own report. All must last. */
bool gb_reports_add(gb_reports *reports, const char *path, const char *share, gb_content content,
                    gb_error *error);
/* Moves only reports of gridbatch's, and only those that the gate allows. */
bool gb_reports_set_aside(gb_reports *reports, const gb_gate *gate, gb_error *error);
/* For a run that was refused before it began. */
void gb_reports_put_back(gb_reports *reports);
/* Asks the gate before any work is done, so that a slip of the hand does not cost the run. */
bool gb_reports_check(const gb_reports *reports, const gb_gate *gate, gb_error *error);
/* Settles the run, and writes each file that lacks its latest outcome. A failure becomes a reason
 * of the run's. Streams cannot be written again, so ask for them only when nothing else can fail.
 */
void gb_reports_write(gb_reports *reports, const gb_gate *gate, gb_run *run, bool streams);

/* Whether the file's first bytes match one of the patterns, which end in NULL. */
bool gb_file_starts_like(int directory, const char *name, const char *const *patterns);
