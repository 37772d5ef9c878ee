#pragma once

#include "base/arena.h"
#include "usage/tables.h"

#include <stdio.h>

/* Parses what follows the command's name. The result points into argv and `memory`. */
bool cli_parse(cli_command_id command, int argc, char **argv, gb_arena *memory,
               cli_arguments *arguments, gb_error *error);

/* The first option on the command line whose long name is among the words, or NULL. */
const char *cli_given(const cli_arguments *arguments, const char *words);

/* Usage errors for options that make no sense with `option`, or without it. `others` holds long
 * names, separated by blanks. */
bool cli_forbid_with(const cli_arguments *arguments, const char *option, const char *others,
                     gb_error *error);
bool cli_forbid_without(const cli_arguments *arguments, const char *option, const char *others,
                        gb_error *error);

void cli_print_overview(FILE *stream);
void cli_print_help(FILE *stream, cli_command_id command);
