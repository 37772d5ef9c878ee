/* The hidden names under which files are written. A name tells which process wrote it, so that a
 * leftover can be told from the file of a run that is still at work. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* It is followed by the owner, the machine, the process and the time, with dots between them. */
#define GB_TEMPORARY_PREFIX ".gridbatch-tmp."

/* A new name beside `path`. `owner` has no dots, and may be NULL. False if it is too long. */
bool gb_temporary_name(const char *path, const char *owner, char name[PATH_MAX]);

/* Whether the file of this name is a leftover: its process has ended. That cannot be seen of a
 * process on another machine, and the answer is then `if_unknown`. */
bool gb_temporary_is_leftover(const char *name, bool if_unknown);
/* Removes the leftovers in the folder that holds `path`. */
void gb_remove_leftovers_beside(const char *path, bool if_unknown);
