#pragma once

#include "base/buffer.h"
#include "problem/diff.h"

/* Appends lines of ASCII: input, expected and actual side by side, with row and column numbers.
 * `mark` and `unmark` go around each wrong cell. */
bool gb_append_diff(gb_buffer *text, const gb_diff *diff, const char *mark, const char *unmark);
