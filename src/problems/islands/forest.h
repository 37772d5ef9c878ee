/* Union-find over an array of parents. A parent never exceeds its child, so a set's root is its
 * first member and one forward pass flattens everything. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Makes first .. first + count - 1 sets of their own. May overwrite 8 more. */
void gb_forest_plant(uint32_t *parent, uint32_t first, size_t count);

/* Unites older[i] with newer[i]. The newer ones ascend, were planted after all the older ones, and
 * are in no union yet. Both lists are overwritten. */
void gb_forest_link(uint32_t *parent, uint32_t *older, uint32_t *newer, size_t count);

void gb_forest_unite(uint32_t *parent, uint32_t a, uint32_t b);

/* Makes each parent a root, given that those before `first` are. */
void gb_forest_flatten(uint32_t *parent, uint32_t first, size_t count);
