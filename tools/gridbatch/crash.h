/* A plug-in runs in this process, and may end it. All that can be done then is to name the case. */
#pragma once

#include "result/record.h"

/* From now on, a fatal signal or a call of exit names the calling thread's case. */
void cli_watch_for_crashes(void);
/* Notes the case that this thread is at, or with NULL that it is at none. */
void cli_note_case(const char *name);
/* The same, as a gb_loop_options.on_item. */
void cli_note_record(const gb_record *record);
/* Whether any thread is at a case. Safe in a signal handler, as is the next. */
bool cli_any_case_at_work(void);
/* Says that the plug-in did `what`, if this thread is at a case. */
void cli_blame_case(const char *what);
void cli_note_loading(bool is_loading);

/* The status if a library or a plug-in ends the process. */
extern int cli_early_status;
