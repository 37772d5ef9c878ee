/* Printing that is safe whatever bytes users' text holds. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* fprintf, with everything made printable, line ends too: see gb_append_printable. */
void cli_print_safely(FILE *stream, const char *format, ...) GB_PRINTF(2, 3);

/* Further lines are indented, so that a program's own words cannot pass for ours. A line end is
 * only spelled out if it may belong to `name`. */
void cli_print_message(FILE *stream, const char *indent, const char *message, const char *name);
/* The same on standard error and without indents, for a message whose lines are all our own. */
void cli_print_diagnostics(const char *message, const char *name);

/* A line on standard error, after "gridbatch: ". */
void cli_warn(const char *format, ...) GB_PRINTF(1, 2);

/* Prints an error that is located in a file, as FILE:LINE:COLUMN: cause. */
void cli_diagnose(const gb_error *error);

/* Prints an error that ends the command, and returns the exit status for that. */
int cli_trouble(const gb_error *error);

/* Fails if anything that was printed on standard output is lost, but only once. */
bool cli_flush_results(gb_error *error);
/* Whether to colour `stream`, given --color (or NULL), NO_COLOR and TERM. */
bool cli_wants_color(FILE *stream, const char *when);
