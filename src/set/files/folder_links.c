#include "set/files/listing.h"

#include "base/numbers.h"

#include <search.h>
#include <stdlib.h>

enum {
    MOST_VISITS = 64
};

typedef struct visits {
    uint64_t folder; /* first, as the key */
    unsigned all, behind_links, outermost;
} visits;

static visits *visits_to(gb_folder_links *state, uint64_t folder) {
    visits *added = calloc(1, sizeof *added), **found = NULL;
    if (added) {
        added->folder = folder;
        found = tsearch(added, &state->visits, gb_order_u64);
    }
    visits *kept = found ? *found : NULL;
    if (kept != added)
        free(added);
    return kept;
}

bool gb_folder_links_admit(gb_folder_links *state, uint64_t folder, unsigned links) {
    state->outermost += links == 1;
    if (links < 2 && !state->sparing)
        return true;
    visits *count = visits_to(state, folder);
    state->failed |= !count;
    if (!count)
        return false;
    if (state->sparing)
        return !count->all++ || links < 2;
    if (count->outermost != state->outermost)
        count->behind_links = 0;
    count->outermost = state->outermost;
    state->too_many |= ++count->behind_links > MOST_VISITS || links >= GB_MAX_LINK_DEPTH;
    return !state->too_many;
}

bool gb_folder_links_start_again(gb_folder_links *state) {
    tdestroy(state->visits, free);
    *state = (gb_folder_links){.sparing = state->too_many, .failed = state->failed};
    return state->sparing;
}
