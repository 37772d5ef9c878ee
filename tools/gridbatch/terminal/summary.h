/* A finished run, for people. */
#pragma once

#include "result/run.h"
#include "usage/tables.h"

#include <stdio.h>

/* The failures with their causes, then counts and times; for solutions, their table. Follows
 * --quiet, --verbose and --color. */
void cli_print_run(const gb_run *run, const cli_arguments *arguments);
