/* The right way floods the sea from outside, slipping through each corner at which two different
 * islands meet. An island is safe if the flood reaches the cell to the left of its first one. */
#include "contest.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/resource.h>

enum {
    RIGHT,
    TOUCHES_OUTER_SEA,
    SEA_JOINS_AT_CORNERS,
    LAND_JOINS_AT_CORNERS,
    SEA_IS_CUT_VERTEX,
    FOUR_DIRECTIONS,
    SHARED_LAKE_IS_SAFE,
    DANGER_NOT_PASSED_ON,
    RECURSIVE
};

static const char *const names[] = {"right",
                                    "touches-outer-sea",
                                    "sea-joins-at-corners",
                                    "land-joins-at-corners",
                                    "sea-is-cut-vertex",
                                    "four-directions",
                                    "shared-lake-is-safe",
                                    "danger-not-passed-on",
                                    "recursive",
                                    NULL};
static int mistake;

/* A region of land or sea goes by its first cell in reading order. */
static int region[MAX_CELLS], queue[MAX_CELLS];
static bool dangerous[MAX_CELLS];

static bool uses_cut_vertices(void) {
    return mistake == SEA_IS_CUT_VERTEX || mistake == DANGER_NOT_PASSED_ON;
}

static bool sea_has_corners(void) {
    return mistake != TOUCHES_OUTER_SEA && !uses_cut_vertices();
}

static bool slips_through(int cell, int step) {
    int down = step > 0 ? stride : -stride;
    int beside = cell + step - down, over = cell + down;
    if (grid[cell] == '#')
        return mistake == LAND_JOINS_AT_CORNERS;
    if (grid[beside] != '#' || grid[over] != '#' || !sea_has_corners())
        return false;
    return region[beside] != region[over] || mistake == SEA_JOINS_AT_CORNERS;
}

static bool spreads(int cell, int direction) {
    int next = cell + steps[direction];
    return !region[next] && grid[next] == grid[cell] &&
           (direction < 4 || slips_through(cell, steps[direction]));
}

static void flood_recursively(int cell, int first) {
    region[cell] = first;
    for (int i = 0; i < 8; i++)
        if (spreads(cell, i))
            flood_recursively(cell + steps[i], first);
}

static void flood(int first) {
    int count = 0;
    region[first] = queue[count++] = first;
    for (int head = 0; head < count; head++)
        for (int i = 0; i < 8; i++)
            if (spreads(queue[head], i)) {
                queue[count] = queue[head] + steps[i];
                region[queue[count++]] = first;
            }
}

static void label(char kind) {
    for (int cell = 0; cell < end_of_frame(); cell++) {
        if (grid[cell] != kind || region[cell])
            continue;
        if (mistake == RECURSIVE)
            flood_recursively(cell, cell);
        else
            flood(cell);
    }
}

static bool is_island(int cell) {
    return grid[cell] == '#' && region[cell] == cell;
}

static bool is_outer_sea(int cell) {
    return region[cell] == cell_at(0, 0);
}

static void spare_coasts(void) {
    for (int cell = 0; cell < end_of_frame(); cell++)
        for (int i = 0; i < 4 && grid[cell] == '#'; i++)
            if (is_outer_sea(cell + steps[i]))
                dangerous[region[cell]] = false;
}

static bool sees_other_land(int cell, int step) {
    int own = region[cell];
    while (grid[cell] && (grid[cell] == '.' || region[cell] == own))
        cell += step;
    return grid[cell] == '#';
}

static bool is_surrounded(int island) {
    for (int i = 0; i < 4; i++)
        if (!sees_other_land(island, steps[i]))
            return false;
    return true;
}

static void spare_lake_sharers(void) {
    static int islands_in[MAX_CELLS];
    for (int cell = 0; cell < end_of_frame(); cell++)
        if (is_island(cell))
            islands_in[region[cell - 1]]++;
    for (int cell = 0; cell < end_of_frame(); cell++)
        if (is_island(cell) && islands_in[region[cell - 1]] > 1)
            dangerous[cell] = false;
}

/* The cells of each region as a list, which the search below uses up one side at a time. */
static int first_side[MAX_CELLS], next_cell[MAX_CELLS];

/* The next region that this one touches, or 0 when all its sides have been tried. */
static int next_contact(int at) {
    while (first_side[at]) {
        int cell = first_side[at] / 4, side = first_side[at] % 4;
        first_side[at] = side < 3 ? first_side[at] + 1 : next_cell[cell] * 4;
        if (grid[cell + steps[side]] && region[cell + steps[side]] != at)
            return region[cell + steps[side]];
    }
    return 0;
}

static int parent[MAX_CELLS], entered[MAX_CELLS], lowest[MAX_CELLS];

/* Depth first from the outer sea. Leaves the regions in `queue`, and returns their number. */
static int search_regions(void) {
    for (int cell = 0; cell < end_of_frame(); cell++)
        if (grid[cell]) {
            next_cell[cell] = first_side[region[cell]] / 4;
            first_side[region[cell]] = cell * 4;
        }
    int count = 1, at = queue[0] = cell_at(0, 0);
    entered[at] = lowest[at] = count;
    while (at) {
        int to = next_contact(at);
        if (!to) {
            if (lowest[at] < lowest[parent[at]])
                lowest[parent[at]] = lowest[at];
            at = parent[at];
        } else if (!entered[to]) {
            parent[to] = at;
            at = queue[count++] = to;
            entered[at] = lowest[at] = count;
        } else if (entered[to] < lowest[at]) {
            lowest[at] = entered[to];
        }
    }
    return count;
}

static void decide_by_cut_vertices(void) {
    int count = search_regions();
    for (int i = 1; i < count; i++) {
        int at = queue[i], above = parent[at];
        bool blocks = grid[above] == '#' || (mistake == SEA_IS_CUT_VERTEX && !is_outer_sea(above));
        bool inherits = grid[at] == '#' || mistake != DANGER_NOT_PASSED_ON;
        dangerous[at] = (blocks && lowest[at] >= entered[above]) || (inherits && dangerous[above]);
    }
}

static void decide_by_flood(void) {
    for (int cell = 0; cell < end_of_frame(); cell++)
        if (is_island(cell))
            dangerous[cell] =
                mistake == FOUR_DIRECTIONS ? is_surrounded(cell) : !is_outer_sea(cell - 1);
    if (mistake == TOUCHES_OUTER_SEA)
        spare_coasts();
    if (mistake == SHARED_LAKE_IS_SAFE)
        spare_lake_sharers();
}

/* Judges let the stack grow, so the program itself keeps it to the usual 8 MB. */
static void limit_stack(void) {
    const struct rlimit stack = {8 << 20, 8 << 20}, no_core = {0, 0};
    setrlimit(RLIMIT_STACK, &stack);
    setrlimit(RLIMIT_CORE, &no_core);
}

int main(int argc, char **argv) {
    mistake = choose_mistake(argc, argv, names);
    if (mistake == RECURSIVE)
        limit_stack();
    read_case(NULL);
    label('#');
    label('.');
    if (uses_cut_vertices())
        decide_by_cut_vertices();
    else
        decide_by_flood();
    for (int cell = 0; cell < end_of_frame(); cell++)
        if (grid[cell] == '#')
            grid[cell] = dangerous[region[cell]] ? 'X' : 'O';
    print_rows(grid);
    return 0;
}
