#include "contest.h"

#include <string.h>

enum {
    RIGHT,
    RETURNS_TO_INPUT,
    NO_FIRST_SECOND,
    ODD_IS_THREE,
    DEFUSES_DUE_BOMBS,
    CORNER_BLASTS,
    WRAPPING_BLASTS
};

static const char *const names[] = {"right",
                                    "returns-to-input",
                                    "no-first-second",
                                    "odd-is-three",
                                    "defuses-due-bombs",
                                    "corner-blasts",
                                    "wrapping-blasts",
                                    NULL};
static int mistake;
static char after[MAX_CELLS];

static void explode(int row, int col) {
    int cell = cell_at(row, col);
    after[cell] = '.';
    for (int i = 0; i < (mistake == CORNER_BLASTS ? 8 : 4); i++) {
        after[cell + steps[i]] = '.';
        if (mistake == DEFUSES_DUE_BOMBS)
            grid[cell + steps[i]] = '.';
    }
    if (mistake == WRAPPING_BLASTS && col == 0)
        after[cell_at(row - 1, cols - 1)] = '.';
    if (mistake == WRAPPING_BLASTS && col == cols - 1)
        after[cell_at(row + 1, 0)] = '.';
}

/* Two seconds: the empty cells get bombs, and the older bombs go off. */
static void blast(void) {
    memset(after, 'O', (size_t)end_of_frame());
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++)
            if (grid[cell_at(row, col)] == 'O')
                explode(row, col);
    memcpy(grid, after, (size_t)end_of_frame());
}

static int count_blasts(long long odd_seconds) {
    if (odd_seconds == 1 && mistake != NO_FIRST_SECOND)
        return 0;
    if (odd_seconds % 4 == 3 || mistake == ODD_IS_THREE)
        return 1;
    return mistake == RETURNS_TO_INPUT ? 0 : 2;
}

int main(int argc, char **argv) {
    mistake = choose_mistake(argc, argv, names);
    long long seconds;
    read_case(&seconds);
    if (seconds % 2 == 1)
        for (int i = count_blasts(seconds); i > 0; i--)
            blast();
    else if (seconds > 0)
        memset(grid, 'O', (size_t)end_of_frame());
    print_rows(grid);
    return 0;
}
