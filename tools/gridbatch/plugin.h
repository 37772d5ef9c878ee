/* --plugin: loading problems. */
#pragma once

#include "base/error.h"
#include "batch/driver.h"
#include "usage/tables.h"

/* Leaves only the files in `plugins`. If any is GLOB=FILE, each gets its glob in `plugin_globs`. */
bool cli_split_plugins(cli_arguments *arguments, gb_arena *memory, gb_error *error);
/* Whether the command runs a plug-in with no crew, so that all of it must run apart. */
bool cli_needs_own_process(const cli_arguments *arguments);

/* The problem of --plugin or --problem, or else any built-in one. A plug-in stays loaded for good.
 */
bool cli_choose_problem(const cli_arguments *arguments, gb_problem *problem, gb_error *error);
/* With plug-ins, has processes run the driver's cases. */
void cli_choose_crew(const cli_arguments *arguments, gb_driver *driver);
/* Chains a digest of the chosen plug-ins and their globs to *id. That of a source covers the
 * headers of its own, and is the same on every machine. */
bool cli_identify_plugins(const cli_arguments *arguments, uint64_t *id, gb_error *error);
/* Ends their problems, and removes what sources were compiled to. */
void cli_drop_plugins(void);

/* Where a plug-in runs outside a crew: while it is loaded or asked what its files look like, and in
 * commands with one case. It may end its process there, even with status 0, so that is a child. */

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
