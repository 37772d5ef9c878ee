#pragma once

#include "set/state.h"

/* Adds the cases of every SET to the state, in no order. See gb_collect_cases. */
bool gb_gather_cases(gb_set_state *state, const gb_set_options *options, gb_error *error);
