/* Where a plug-in runs outside a crew: while it is loaded, and in commands with one case. It may
 * end its process there, even with status 0, so that process is a child. */
#pragma once

#include "base/error.h"

/* Runs `work` in a child, and passes interrupts on to it. False, with the error saying what the
 * plug-in did, unless `work` returned. */
bool cli_run_apart(int (*work)(void *context), void *context, int *status, gb_error *error);
