/* Writing a set's expected files in place. */
#pragma once

#include "output/gate.h"

/* Readies the gate, whose set it is, and clears away what killed updates left. `is_whole` tells
 * that no other shard is at work. */
bool gb_expected_files_prepare(gb_gate *gate, bool is_whole, gb_error *error);
/* Threads may call this at once. */
bool gb_expected_files_write(const gb_gate *gate, const gb_case *item, bool sync, gb_sink *sink,
                             gb_content answer, gb_error *error);
