/* Listing directories. A root is empty, for the working directory, or ends in a slash. */
#pragma once

#include "set/files/listing.h"

/* Every file below `root`, with one stat each. Links are followed unless they lead to a folder
 * that holds them. `output_directory`, which may be NULL or not yet exist, has its entries marked.
 */
bool gb_walk_tree(gb_listing *listing, const char *root, const char *output_directory,
                  gb_error *error);

/* The names in one folder, unexamined. A folder that cannot be read has none. */
bool gb_walk_folder(gb_listing *listing, const char *folder, gb_error *error);
