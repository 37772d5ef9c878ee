#pragma once

#include "problem/diff.h"

#include <stdbool.h>
#include <stdio.h>

/* Input, expected and actual side by side, with row and column numbers. */
void cli_print_diff(FILE *stream, const gb_diff *diff, bool color);
