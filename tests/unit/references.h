// The three problems, solved straight from their definitions. Slow, and sharing no code or idea
// with the real solvers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace reference {

using Rows = std::vector<std::string>;

// For each island, floods from outside without stepping on it. For small maps.
Rows islands_by_definition(const Rows &map);
// Finds the cut vertices of the graph of touching regions. Linear in the cells.
Rows islands_by_cut_vertices(const Rows &map);
// The definition again, for a 7x7 map with a sea border and cell (r, c) in bit 8r + c. Returns the
// dangerous land.
uint64_t dangerous_land(uint64_t land);

Rows bomberman_by_simulation(const Rows &grid, uint64_t seconds);

// The grid once every cell has taken its action.
Rows whiten_apply(Rows grid, const Rows &actions);

} // namespace reference
