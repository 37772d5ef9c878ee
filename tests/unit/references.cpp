#include "references.h"

#include <algorithm>
#include <numeric>

namespace reference {
namespace {

template <class Visit> void for_neighbours(size_t rows, size_t cols, size_t cell, Visit visit) {
    size_t col = cell % cols;
    if (cell >= cols)
        visit(cell - cols);
    if (cell + cols < rows * cols)
        visit(cell + cols);
    if (col > 0)
        visit(cell - 1);
    if (col + 1 < cols)
        visit(cell + 1);
}

// A map inside a frame of sea, split into regions of land and of sea. Region 0 is the outer sea.
struct Regions {
    size_t rows, cols;
    std::string cells;
    std::vector<int> of_cell;
    std::vector<bool> is_island;

    explicit Regions(const Rows &map)
        : rows(map.size() + 2), cols(map[0].size() + 2), cells(rows * cols, '.'),
          of_cell(rows * cols, -1) {
        for (size_t row = 0; row < map.size(); row++)
            cells.replace((row + 1) * cols + 1, cols - 2, map[row]);
        for (size_t first = 0; first < cells.size(); first++) {
            if (of_cell[first] >= 0)
                continue;
            int region = static_cast<int>(is_island.size());
            is_island.push_back(cells[first] == '#');
            flood(first, of_cell, region, [&](size_t cell) { return cells[cell] == cells[first]; });
        }
    }

    // Marks all that can be reached from `start` over passable cells.
    template <class Passable>
    void flood(size_t start, std::vector<int> &marks, int mark, Passable passable) {
        marks[start] = mark;
        pending.push_back(start);
        while (!pending.empty()) {
            size_t cell = pending.back();
            pending.pop_back();
            for_neighbours(rows, cols, cell, [&](size_t next) {
                if (marks[next] != mark && passable(next)) {
                    marks[next] = mark;
                    pending.push_back(next);
                }
            });
        }
    }

    Rows answer(const std::vector<bool> &dangerous) const {
        Rows result(rows - 2, std::string(cols - 2, '.'));
        for (size_t cell = 0; cell < cells.size(); cell++)
            if (cells[cell] == '#')
                result[cell / cols - 1][cell % cols - 1] = dangerous[of_cell[cell]] ? 'X' : 'O';
        return result;
    }

  private:
    std::vector<size_t> pending;
};

// Region r touches targets[starts[r]] up to targets[starts[r + 1]], some of them many times.
struct Graph {
    std::vector<int> starts, targets;

    explicit Graph(const Regions &regions) : starts(regions.is_island.size() + 1) {
        for_contacts(regions, [&](int from, int) { starts[from]++; });
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        targets.resize(starts.back());
        for_contacts(regions, [&](int from, int to) { targets[--starts[from]] = to; });
    }

    template <class Visit> static void for_contacts(const Regions &regions, Visit visit) {
        for (size_t cell = 0; cell < regions.cells.size(); cell++)
            for_neighbours(regions.rows, regions.cols, cell, [&](size_t next) {
                if (regions.of_cell[cell] != regions.of_cell[next])
                    visit(regions.of_cell[cell], regions.of_cell[next]);
            });
    }
};

// A depth-first search from region 0. `lowest` is the earliest time that a subtree links back to.
struct Search {
    std::vector<int> order{0}, parent, time, lowest;

    explicit Search(const Graph &graph)
        : parent(graph.starts.size(), -1), time(parent), lowest(parent) {
        std::vector<int> next_edge = graph.starts;
        time[0] = lowest[0] = 0;
        for (int at = 0; at >= 0;) {
            if (next_edge[at] == graph.starts[at + 1]) {
                if (at > 0)
                    lowest[parent[at]] = std::min(lowest[parent[at]], lowest[at]);
                at = parent[at];
            } else if (int to = graph.targets[next_edge[at]++]; time[to] >= 0) {
                lowest[at] = std::min(lowest[at], time[to]);
            } else {
                time[to] = lowest[to] = static_cast<int>(order.size());
                order.push_back(to);
                parent[to] = at;
                at = to;
            }
        }
    }
};

uint64_t flood_bits(uint64_t reached, uint64_t passable) {
    for (uint64_t before = 0; before != reached;) {
        before = reached;
        reached |= (before << 1 | before >> 1 | before << 8 | before >> 8) & passable;
    }
    return reached;
}

} // namespace

Rows islands_by_definition(const Rows &map) {
    Regions regions(map);
    std::vector<bool> dangerous(regions.is_island.size());
    std::vector<int> reached_without(regions.cells.size(), -1);
    for (int avoided = 0; avoided < static_cast<int>(dangerous.size()); avoided++) {
        if (!regions.is_island[avoided])
            continue;
        regions.flood(0, reached_without, avoided,
                      [&](size_t cell) { return regions.of_cell[cell] != avoided; });
        for (size_t cell = 0; cell < regions.cells.size(); cell++)
            if (reached_without[cell] != avoided && regions.of_cell[cell] != avoided)
                dangerous[regions.of_cell[cell]] = true;
    }
    return regions.answer(dangerous);
}

Rows islands_by_cut_vertices(const Rows &map) {
    Regions regions(map);
    Search search{Graph(regions)};
    std::vector<bool> dangerous(regions.is_island.size());
    for (int region : search.order)
        if (int parent = search.parent[region]; parent >= 0)
            dangerous[region] = dangerous[parent] || (regions.is_island[parent] &&
                                                      search.lowest[region] >= search.time[parent]);
    return regions.answer(dangerous);
}

uint64_t dangerous_land(uint64_t land) {
    const uint64_t whole_map = 0x007f7f7f7f7f7f7f;
    uint64_t dangerous = 0;
    for (uint64_t untried = land; untried;) {
        uint64_t island = flood_bits(untried & -untried, land);
        untried &= ~island;
        dangerous |= land & ~island & ~flood_bits(1, whole_map & ~island);
    }
    return dangerous;
}

Rows bomberman_by_simulation(const Rows &grid, uint64_t seconds) {
    const size_t rows = grid.size(), cols = grid[0].size();
    const uint32_t none = 0;
    std::vector<uint32_t> due(rows * cols);
    for (size_t cell = 0; cell < due.size(); cell++)
        due[cell] = grid[cell / cols][cell % cols] == 'O' ? 3 : none;
    for (uint32_t now = 2; now <= seconds; now++) {
        if (now % 2 == 0) {
            std::replace(due.begin(), due.end(), none, now + 3);
            continue;
        }
        const std::vector<uint32_t> before = due;
        for (size_t cell = 0; cell < due.size(); cell++)
            if (before[cell] == now) {
                due[cell] = none;
                for_neighbours(rows, cols, cell, [&](size_t next) { due[next] = none; });
            }
    }
    Rows result = grid;
    for (size_t cell = 0; cell < due.size(); cell++)
        result[cell / cols][cell % cols] = due[cell] == none ? '.' : 'O';
    return result;
}

Rows whiten_apply(Rows grid, const Rows &actions) {
    const size_t rows = grid.size(), cols = grid[0].size();
    std::vector<bool> flipped(rows * cols);
    auto flip = [&](size_t cell) { flipped[cell].flip(); };
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++) {
            char action = actions.at(row).at(col);
            if (action != '1')
                for_neighbours(rows, cols, row * cols + col, flip);
            if (action == '3')
                flip(row * cols + col);
        }
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++)
            if (flipped[row * cols + col])
                grid[row][col] ^= 'W' ^ 'B';
    return grid;
}

} // namespace reference
