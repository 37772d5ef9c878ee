/* Telling a solution's own modules from solutions. */
#pragma once

#include <stdbool.h>

/* Whether this source has no way to answer by itself, and one of its language beside it uses it. In
 * doubt it is none, so that no submission vanishes. */
bool gb_is_helper(const char *path);
