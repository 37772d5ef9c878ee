#include "contest.h"

#include <stdbool.h>
#include <stdio.h>

enum {
    RIGHT,
    IGNORES_NEIGHBOURS,
    THIN_IS_EDGE,
    CORNERS_FLIP,
    SWAPPED_ACTIONS,
    LIGHTS_OUT
};

static const char *const names[] = {
    "right", "ignores-neighbours", "thin-is-edge", "corners-flip", "swapped-actions", "lights-out",
    NULL};
static int mistake;
static char actions[MAX_CELLS];

static int count_neighbours(int row, int col) {
    if (mistake == IGNORES_NEIGHBOURS)
        return 4;
    if (mistake == THIN_IS_EDGE)
        return 4 - (row == 0 || row == rows - 1) - (col == 0 || col == cols - 1);
    int count = 0;
    for (int i = 0; i < (mistake == CORNERS_FLIP ? 8 : 4); i++)
        count += grid[cell_at(row, col) + steps[i]] != 0;
    return count;
}

static void solve_by_parity(void) {
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++) {
            bool black = grid[cell_at(row, col)] == 'B';
            bool takes_two = black != (count_neighbours(row, col) % 2 == 0);
            actions[cell_at(row, col)] = takes_two != (mistake == SWAPPED_ACTIONS) ? '2' : '3';
        }
}

static bool ends_black(int cell) {
    bool black = (grid[cell] == 'B') != (actions[cell] == '3');
    for (int i = 0; i < 4; i++)
        black ^= actions[cell + steps[i]] == '3';
    return black;
}

/* The presses in the first row decide all others: each row must put out the one above. */
static bool chase_lights(unsigned first_row) {
    for (int cell = 0; cell < end_of_frame(); cell++)
        actions[cell] = '1';
    for (int col = 0; col < cols && col < 32; col++)
        if (first_row >> col & 1)
            actions[cell_at(0, col)] = '3';
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++) {
            if (!ends_black(cell_at(row, col)))
                continue;
            if (row == rows - 1)
                return false;
            actions[cell_at(row + 1, col)] = '3';
        }
    return true;
}

/* Exact for small grids; on larger ones it gives up sooner than the time limit. */
static bool solve_lights_out(void) {
    unsigned tries = 1 + 4000000 / (unsigned)end_of_frame();
    for (unsigned first_row = 0; first_row < tries && (cols >= 32 || !(first_row >> cols));
         first_row++)
        if (chase_lights(first_row))
            return true;
    return false;
}

int main(int argc, char **argv) {
    mistake = choose_mistake(argc, argv, names);
    read_case(NULL);
    if (mistake != LIGHTS_OUT) {
        solve_by_parity();
    } else if (!solve_lights_out()) {
        puts("-1");
        return 0;
    }
    puts("1");
    print_rows(actions);
    return 0;
}
