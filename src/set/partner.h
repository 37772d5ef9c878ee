/* What the names around a file say of it, whether or not it is in a set that was named. */
#pragma once

#include "base/error.h"

#include <limits.h>
#include <stdint.h>

/* By its own name and its folder's: those further up are no part of a layout. */
bool gb_is_named_like_input(const char *absolute_path);

/* Whether the folder is called like out/, and has its in/. True if that cannot be told. */
bool gb_has_folder_of_inputs(const char *folder);

typedef struct gb_partner {
    uint64_t identity; /* gb_file_identity, or 0 if there is none */
    char path[PATH_MAX];
} gb_partner;

/* Looks on the disk for an input whose expected file lies at `path`. Of several, the one with the
 * identity `preferred` is given. False only if memory ran out. */
bool gb_find_partner(const char *path, uint64_t preferred, gb_partner *partner, gb_error *error);
/* The reverse, for a file that is an input only because an expected file says so. */
bool gb_find_expected_partner(const char *path, gb_partner *partner, gb_error *error);
