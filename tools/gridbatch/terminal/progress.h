/* A progress bar on standard error, if that is a terminal. */
#pragma once

#include "batch/loop.h"

typedef struct cli_progress {
    bool enabled, visible;
    uint64_t began_ns, drawn_ns;
} cli_progress;

void cli_progress_begin(cli_progress *bar, bool quiet);
/* A gb_loop_options.on_progress, with the bar as its context. */
void cli_progress_update(void *bar, const gb_progress *progress);
/* Wipes the bar. */
void cli_progress_end(cli_progress *bar);
