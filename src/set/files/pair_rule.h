/* A layout that the user names, as "IN:OUT" with one star on each side. A side is held against the
 * end of a path, in whole parts and without a compression's ending. */
#pragma once

#include "set/files/layout.h"

/* The other functions take only rules that pass this. */
bool gb_check_pair_rule(const char *rule, gb_error *error);

/* What the rule takes the file for. Where both sides fit, the longer one decides. */
gb_mark gb_pair_rule_mark(const char *rule, const gb_layout *file);
/* Appends the path of the partner of a file that has that mark, uncompressed. */
void gb_pair_rule_partner(const char *rule, const gb_layout *file, gb_mark mark, gb_buffer *path);
