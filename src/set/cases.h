/* Making cases of a listing's files. */
#pragma once

#include "set/files/listing.h"
#include "set/state.h"

typedef struct gb_case_source {
    const gb_listing *listing;
    const char *prefix; /* of the cases' names: empty, or ending in a slash */
    /* If there are any: the first entries were given as SETs, these are the names of their cases,
     * and the other entries matter only as their expected files. */
    gb_strings names;
    const gb_set_options *options;
} gb_case_source;

/* Adds to the state's cases, left-out labels and held files. Cases may share a name as yet, and
 * expected files are not yet compared. */
bool gb_collect_cases(gb_set_state *state, const gb_case_source *source, gb_error *error);

/* Moves a case to the end of those that are kept. What lay there stays in the array. */
static inline void gb_keep_case(gb_case *cases, size_t *kept, size_t index) {
    gb_case dropped = cases[*kept];
    cases[(*kept)++] = cases[index];
    cases[index] = dropped;
}

/* Whether the case stands for what may be a folder, and could not be read. */
static inline bool gb_case_is_inaccessible(const gb_case *item) {
    return item->fault && item->weight == 0;
}
