/* Single files that are named on the command line. */
#pragma once

#include "io/source.h"

/* Opens a file of any kind as text, a pipe too; "-" is standard input. */
bool cli_open_operand(gb_source *source, const char *path, gb_error *error);

/* Its name in messages. */
const char *cli_operand_label(const char *path);
