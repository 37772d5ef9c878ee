/* Printing that is safe whatever bytes users' text holds. */
#pragma once

#include "base/error.h"
#include "problem/diff.h"
#include "report/figures.h"
#include "result/record.h"
#include "usage/tables.h"

#include <stdbool.h>
#include <stdio.h>

enum {
    CLI_EXIT_FINE = 0,
    CLI_EXIT_FAILED = 1,
    CLI_EXIT_TROUBLE = 2,
    CLI_EXIT_CHECKER_FAILED = 3 /* to testlib, a 2 from `check` would blame the contestant */
};

/* fprintf, with everything made printable, line ends too: see gb_append_printable. */
void cli_print_safely(FILE *stream, const char *format, ...) GB_PRINTF(2, 3);
/* The same, and then a line end. */
#define cli_print_line(stream, ...)                                                                \
    (cli_print_safely(stream, __VA_ARGS__), (void)fputc('\n', stream))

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

/* How figures and verdicts look on the terminal. */

#define CLI_PLAIN "\033[0m"
#define CLI_GOOD "\033[32m"
#define CLI_BAD "\033[1;31m"
#define CLI_NOTABLE "\033[33m"
#define CLI_FAINT "\033[2m"
#define CLI_MARKED "\033[1;7;31m"

/* Where results go, and how many. */
typedef struct cli_view {
    FILE *stream;
    bool color, quiet, verbose;
} cli_view;

/* Standard output, unless a report goes there. */
FILE *cli_results_stream(const cli_arguments *arguments);
cli_view cli_view_of(const cli_arguments *arguments);

/* Prints our own text, never a user's, in one of the styles above. */
void cli_print_styled(const cli_view *view, const char *style, const char *format, ...)
    GB_PRINTF(3, 4);
const char *cli_status_style(gb_status status);
/* Says that --verbose would show `count` more of `thing`, unless that is none. */
void cli_print_hidden(const cli_view *view, size_t count, const char *thing);

/* Input, expected and actual side by side, with row and column numbers. */
void cli_print_diff(const cli_view *view, const gb_diff *diff);
