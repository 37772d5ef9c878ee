/* A new expected file is named and compressed like those of the cases around it. */
#pragma once

#include "set/set.h"

/* Gives each case without an expected file the naming of the nearest with the same kind of input,
 * in its own folder if there is one. The cases are all the set's, in order. */
void gb_spread_naming(gb_case *cases, size_t count);
