/* How figures and verdicts look on the terminal. */
#pragma once

#include "report/figures.h"
#include "result/record.h"
#include "usage/tables.h"

#include <stdio.h>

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
