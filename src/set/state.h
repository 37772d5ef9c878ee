/* What a set owns, and the steps by which it is found. */
#pragma once

#include "base/arena.h"
#include "io/source.h"
#include "ledger/list.h"
#include "set/archive/archives.h"
#include "set/files/layout.h"
#include "set/files/listing.h"
#include "set/set.h"

typedef struct gb_set_state {
    gb_arena arena;
    gb_buffer cases;       /* of gb_case */
    gb_buffer left_out;    /* of labels */
    gb_id_set held;        /* by gb_file_identity */
    gb_buffer other_links; /* of paths */
    gb_own_outputs own_outputs;
    gb_archives archives;
    gb_source sources[2];
    gb_buffer text;
} gb_set_state;

/* Moves `text` to the arena. NULL when memory runs out, or did while the text was made. */
static inline const char *gb_set_keep_text(gb_set_state *state) {
    gb_buffer *text = &state->text;
    const char *kept = text->failed ? NULL : gb_arena_copy(&state->arena, text->data, text->size);
    gb_buffer_clear(text);
    return kept;
}

/* ---- gather.c ---- */

/* Adds the cases of every SET to the state, in no order. See gb_collect_cases. */
bool gb_gather_cases(gb_set_state *state, const gb_set_options *options, gb_error *error);

/* ---- cases.c ---- */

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
    if ((*kept)++ == index)
        return;
    gb_case dropped = cases[*kept - 1];
    cases[*kept - 1] = cases[index];
    cases[index] = dropped;
}

/* Whether the case stands for what may be a folder, and could not be read. */
static inline bool gb_case_is_inaccessible(const gb_case *item) {
    return item->fault && item->weight == 0;
}

/* Gives each case without an expected file the naming of the nearest with the same kind of input,
 * in its own folder if there is one. The cases are all the set's, in order. */
void gb_spread_naming(gb_case *cases, size_t count);

/* ---- choose.c, which keeps the cases' order ---- */

/* By --only and --exclude. */
void gb_choose_by_name(gb_set *set, gb_strings only, gb_strings exclude);

/* Whether those might choose a case below the folder, whose name has no slash at its end. */
bool gb_may_choose_below(const gb_set_options *options, const char *folder);

/* A guess, by its name alone, whether a file belongs to a case that they choose. The cases' names
 * start with `prefix`. */
bool gb_may_choose_file(const gb_set_options *options, const char *prefix, const char *path);

/* Keeps one shard's share, which only names and weights decide, and gives the set its identity. */
bool gb_choose_share(gb_set *set, gb_shard shard, gb_error *error);

/* Which of a listing's files belong together, going by their names where those tell. The result
 * does not depend on the order of the listing. */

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
