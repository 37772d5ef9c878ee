/* Which of a set's cases this process takes. Both keep the cases' order. */
#pragma once

#include "set/set.h"

/* By --only and --exclude. */
void gb_choose_by_name(gb_set *set, gb_strings only, gb_strings exclude);

/* Whether those might choose a case below the folder, whose name has no slash at its end. */
bool gb_may_choose_below(const gb_set_options *options, const char *folder);

/* A guess, by its name alone, whether a file belongs to a case that they choose. The cases' names
 * start with `prefix`. */
bool gb_may_choose_file(const gb_set_options *options, const char *prefix, const char *path);

/* Keeps one shard's share, which only names and weights decide, and gives the set its identity. */
bool gb_choose_share(gb_set *set, gb_shard shard, gb_error *error);
