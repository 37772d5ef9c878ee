/* Where a plug-in runs outside a crew: while it is loaded or asked what its files look like, and in
 * commands with one case. It may end its process there, even with status 0, so that is a child. */
#pragma once

#include "base/error.h"

typedef struct cli_errand {
    int (*work)(void *context);
    void *context;
    size_t result_bytes; /* so much of the context is copied back */
    uint64_t limit_ns;   /* of wall time; 0 for none */
    int status;          /* what `work` returned */
} cli_errand;

/* Runs it in a child, and passes interrupts on to that. False, with the error saying what the
 * plug-in did, unless `work` returned. */
bool cli_run_apart(cli_errand *errand, gb_error *error);
