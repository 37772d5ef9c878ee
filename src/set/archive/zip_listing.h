/* Listing a zip archive whose members can be read in place. */
#pragma once

#include "set/archive/reader.h"
#include "set/state.h"

/* Fills `members` with gb_member. It stays empty if the archive is in any way out of the ordinary,
 * as with links, other compression or damage: unpacking deals with those. */
bool gb_list_zip(gb_set_state *state, gb_archive_reader *reader, const char *path,
                 gb_buffer *members);
void gb_close_zips(gb_set_state *state);
