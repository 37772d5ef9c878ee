/* Which of a set's cases this process takes. Both keep the cases' order. */
#pragma once

#include "set/set.h"

/* By --only and --exclude. */
void gb_choose_by_name(gb_set *set, gb_strings only, gb_strings exclude);

/* Keeps one shard's share, which only names and weights decide, and gives the set its identity. */
bool gb_choose_share(gb_set *set, gb_shard shard, gb_error *error);
