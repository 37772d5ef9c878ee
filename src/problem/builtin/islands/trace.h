/* The quick way for maps whose coasts are mostly smooth, such as real ones. It follows the same
 * saddle rule as survey.h, but works only where something happens.
 *
 * The map is one long row, cut at each edge between sea and land into runs. Run 0 is the outer sea,
 * and odd runs are land. As long as the coasts only shift from one row to the next, each run goes
 * on from its counterpart above, so whole stretches of parents are just copied. That breaks off at
 * a turn: where a run appears, where two meet, or at a saddle.
 *
 *     above    . # # . . . . # . # .     runs 0 to 6
 *     row      . . # # . # . # # # .     runs 6 to 12
 *     turns    0 0 0 0 0 0 1 0 0 1 0     7 and 8 go on from 1 and 2; 9 is new; 11 unites 3 and 5 */
#pragma once

#include "problem/builtin/builtin.h"

/* Leaves `solved` false as soon as a survey looks quicker, unless it `insists`. */
bool gb_trace_coasts(const gb_plane *land, bool insists, gb_answer *answer, gb_scratch *scratch,
                     bool *solved, gb_error *error);
