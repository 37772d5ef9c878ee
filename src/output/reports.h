/* The files that will hold a run's reports. If the run dies, the reports of the one before must
 * neither pass for its own nor be lost, so they get hidden names until the new are written. */
#pragma once

#include "ledger/ledger.h"
#include "output/gate.h"
#include "result/run.h"

/* All zero is an empty list. */
typedef struct gb_reports {
    gb_buffer files;
    bool sync;
    const gb_ledger *ledger; /* of the output directory, or NULL */
} gb_reports;

/* These touch nothing yet. Their arguments must last, and so must the second's result, which is the
 * path of an output directory's own report, for the caller to free. */
bool gb_reports_add(gb_reports *reports, const char *path, gb_content content, gb_error *error);
char *gb_reports_add_directory(gb_reports *reports, const gb_ledger *ledger, gb_content content,
                               gb_error *error);
/* Moves only reports of gridbatch's, and only those that the gate allows. The output directory's
 * reports from runs with another number of shards go too. */
bool gb_reports_set_aside(gb_reports *reports, const gb_gate *gate, gb_error *error);

/* Tries each named path before any work is done, so that a slip of the hand does not cost the run.
 */
bool gb_reports_check(const gb_reports *reports, const gb_gate *gate, gb_error *error);
/* Settles the run, and writes each file that lacks its latest outcome. A failure becomes a reason
 * of the run's. Streams cannot be written again, so ask for them only when nothing else can fail.
 */
void gb_reports_write(gb_reports *reports, const gb_gate *gate, gb_run *run, bool streams);
