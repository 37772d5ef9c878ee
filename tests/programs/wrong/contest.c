#include "contest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char grid[MAX_CELLS];
int rows, cols, stride;
int steps[8];

int choose_mistake(int argc, char **argv, const char *const *names) {
    for (int i = 0; argc == 2 && names[i]; i++)
        if (strcmp(argv[1], names[i]) == 0)
            return i;
    for (int i = 0; names[i]; i++)
        puts(names[i]);
    exit(2);
}

void read_case(long long *parameter) {
    if (scanf("%d %d", &rows, &cols) != 2 || rows > MAX_SIDE || cols > MAX_SIDE ||
        (parameter && scanf("%lld", parameter) != 1))
        exit(2);
    stride = cols + 4;
    const int all[] = {-1, 1, -stride, stride, -stride - 1, -stride + 1, stride - 1, stride + 1};
    memcpy(steps, all, sizeof steps);
    for (int row = 0; row < rows; row++)
        if (getchar() != '\n' || fread(grid + cell_at(row, 0), (size_t)cols, 1, stdin) != 1)
            exit(2);
}

void print_rows(const char *cells) {
    for (int row = 0; row < rows; row++) {
        fwrite(cells + cell_at(row, 0), 1, (size_t)cols, stdout);
        putchar('\n');
    }
}
