/* Telling a solution's own modules from solutions. */
#pragma once

#include <stdbool.h>

/* Whether a file with this text may be a whole solution. In doubt it may. */
bool gb_may_answer(const char *path, const char *text);
/* Whether a source of its language in the same folder uses this one. */
bool gb_is_used_beside(const char *path);
/* Whether it also has no way to answer by itself. In doubt it is none, so that no submission
 * vanishes. */
bool gb_is_helper(const char *path);
/* Whether a source is not empty, and has a `main` if its language needs one. */
bool gb_may_start(const char *path);
