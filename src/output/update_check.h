#pragma once

#include "output/gate.h"

/* Another problem's inputs may look just like one of ours, and --update would then replace all of
 * its answers. A usage error if the set's expected files suggest that. */
bool gb_check_update_fits(const gb_gate *gate, const gb_cancel *cancel, gb_error *error);
