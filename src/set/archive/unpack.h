/* Unpacking an archive into the set's scratch directory, unless it can be read in place. Files
 * there are numbered and all regular, so no member's name or link has a say in where anything is
 * written. */
#pragma once

#include "set/files/listing.h"
#include "set/state.h"

/* For all of a set's archives together. */
enum {
    GB_MAX_UNPACKED_GIB = 16
};

bool gb_unpack_archive(gb_set_state *state, gb_listing *listing, const char *path, gb_error *error);
