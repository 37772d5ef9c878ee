/* Which of a listing's files belong together, going by their names where those tell. The result
 * does not depend on the order of the listing. */
#pragma once

#include "set/files/layout.h"
#include "set/files/listing.h"
#include "set/set.h"

/* Entries are counted from 1 here, so that 0 ends a list. */
typedef struct gb_link {
    uint32_t next_namesake;                 /* the next that may be an input of the same name */
    uint32_t first_expected, next_expected; /* the list starts at the first namesake */
    uint32_t rule;                          /* the one of --pair that marks it, from 1; or 0 */
    uint8_t mark;                           /* a gb_mark */
    uint8_t clues;                          /* a bit for each gb_clue */
    bool may_be_input, is_unread;
    bool is_first;    /* of its namesakes */
    bool is_expected; /* it is on a list of expected files */
} gb_link;

/* One link for each entry, after an unused one. The first `named` entries are inputs unless marked
 * as expected. The caller frees the array. */
gb_link *gb_pair_files(const gb_listing *listing, size_t named, gb_source *source,
                       const gb_set_options *options, gb_error *error);
