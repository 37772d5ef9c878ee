/* Which links to folders a listing follows, on disk and in archives alike.
 *
 * If each of n folders links to all the earlier ones, there are 2^n paths through them. A listing
 * starts by following every link. If the links behind one link bring it to a folder too often, or
 * go too deep, it starts again, and then follows such a link only to a folder that it has not
 * listed yet. Either way every folder is listed, and a link that lies behind no other always is. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum {
    GB_MAX_LINK_DEPTH = 40 /* as Linux */
};

/* All zero is the start. */
typedef struct gb_folder_links {
    void *visits;       /* a tsearch tree */
    unsigned outermost; /* counts the links that lie behind no other */
    bool sparing, too_many, failed;
} gb_folder_links;

/* Whether to list the folder, to which `links` links led. Ask depth first, in an order that only
 * names decide.
 */
bool gb_folder_links_admit(gb_folder_links *state, uint64_t folder, unsigned links);
/* Ends a pass. True if the listing has to be made again. */
bool gb_folder_links_start_again(gb_folder_links *state);
