/* --plugin: loading a problem. */
#pragma once

#include "problem/problem.h"
#include "usage/tables.h"

/* The problem of --plugin or --problem, or else any built-in one. A plug-in stays loaded for good.
 */
bool cli_choose_problem(const cli_arguments *arguments, gb_problem *problem, gb_error *error);
/* Removes what a source was compiled to. */
void cli_drop_plugin_file(void);
/* Chains a digest of the chosen plug-in to *id. That of a source covers the headers of its own, and
 * is the same on every machine. */
bool cli_identify_plugin(const char *path, uint64_t *id, gb_error *error);
