/* What the three programs share. They trust their input, as contest solutions do. */
#pragma once

enum {
    MAX_SIDE = 2000,
    MAX_CELLS = (MAX_SIDE + 4) * (MAX_SIDE + 4)
};

/* The grid lies in a frame of zeros, two cells thick. */
extern char grid[MAX_CELLS];
extern int rows, cols, stride;
/* From a cell to the four that share a side with it, and then to the four at its corners. */
extern int steps[8];

static inline int cell_at(int row, int col) {
    return (row + 2) * stride + col + 2;
}

static inline int end_of_frame(void) {
    return (rows + 4) * stride;
}

/* The index of the program's one argument among `names`, which NULL ends. With no argument, the
 * program lists the names and exits. */
int choose_mistake(int argc, char **argv, const char *const *names);

/* `parameter` receives the header's third number, unless it is NULL. */
void read_case(long long *parameter);
void print_rows(const char *cells);
