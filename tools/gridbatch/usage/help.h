#pragma once

#include "usage/tables.h"

#include <stdio.h>

void cli_print_overview(FILE *stream);
void cli_print_help(FILE *stream, cli_command_id command);
