/* A finished run, for people. */
#pragma once

#include "report/study/study.h"
#include "terminal/style.h"

#include <stdio.h>

/* The failures with their causes, then counts and times; for solutions, their table. Follows
 * --quiet, --verbose and --color. */
void cli_print_run(const gb_run *run, const cli_arguments *arguments);

void cli_print_document(const cli_view *view, const gb_document *document);
/* The headline, and the reasons that it leaves out. */
void cli_print_finding(const cli_view *view, const gb_study *study);
