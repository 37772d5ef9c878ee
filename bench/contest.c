/* The contest solvers: a byte grid, buffered I/O and one process to a case, as users run today.
 *
 *   contest islands|bomberman|whiten < INPUT > OUTPUT
 *
 * Like any contest entry it trusts its input. It shares no code with gridbatch. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The grid has a frame of one cell, so that neighbours need no bounds check. */
static int rows, cols, width;
static long long seconds;
static char *grid;

static void *allocate(size_t element) {
    void *memory = calloc((size_t)(rows + 3) * (size_t)width, element);
    if (!memory)
        exit(1);
    return memory;
}

static void read_case(char frame) {
    char header[128], *rest;
    if (!fgets(header, sizeof header, stdin))
        exit(1);
    rows = (int)strtol(header, &rest, 10);
    cols = (int)strtol(rest, &rest, 10);
    seconds = strtoll(rest, NULL, 10);
    width = cols + 2;
    grid = allocate(1);
    memset(grid, frame, (size_t)(rows + 2) * (size_t)width);
    for (int row = 1; row <= rows; row++) {
        if (fread(grid + row * width + 1, 1, (size_t)cols + 1, stdin) < (size_t)cols)
            exit(1);
        grid[row * width + cols + 1] = frame;
    }
}

static void write_rows(char *cells) {
    for (int row = 1; row <= rows; row++) {
        cells[row * width + cols + 1] = '\n';
        fwrite(cells + row * width + 1, 1, (size_t)cols + 1, stdout);
    }
}

/* Gives each island the index of its first cell as a label. */
static void label_islands(int *label, int *queue) {
    const int steps[] = {1, -1, width, -width};
    for (int start = width; start < (rows + 1) * width; start++) {
        if (grid[start] != '#' || label[start])
            continue;
        int head = 0, tail = 0;
        label[queue[tail++] = start] = start;
        while (head < tail) {
            int cell = queue[head++];
            for (int i = 0; i < 4; i++)
                if (grid[cell + steps[i]] == '#' && !label[cell + steps[i]])
                    label[queue[tail++] = cell + steps[i]] = start;
        }
    }
}

/* Turns the outer sea into '~', like the frame. It crosses a saddle between two islands. */
static void flood_sea(const int *label, int *queue) {
    const int steps[] = {1, width, -1, -width, 1};
    int head = 0, tail = 0;
    for (int row = 1; row <= rows; row++)
        for (int col = 1; col <= cols; col += row == 1 || row == rows || col == cols ? 1 : cols - 1)
            if (grid[row * width + col] == '.')
                grid[queue[tail++] = row * width + col] = '~';
    while (head < tail) {
        int cell = queue[head++];
        for (int i = 0; i < 4; i++) {
            int side = cell + steps[i], corner = side + steps[i + 1];
            if (grid[side] == '.')
                grid[queue[tail++] = side] = '~';
            if (grid[corner] == '.' && label[side] != label[cell + steps[i + 1]])
                grid[queue[tail++] = corner] = '~';
        }
    }
}

static void solve_islands(void) {
    read_case('~');
    int *label = allocate(sizeof(int)), *queue = allocate(sizeof(int));
    char *answer = allocate(1);
    label_islands(label, queue);
    flood_sea(label, queue);
    for (int cell = width; cell < (rows + 1) * width; cell++)
        answer[cell] = (char)(!label[cell] ? '.' : grid[label[cell] - 1] == '~' ? 'O' : 'X');
    write_rows(answer);
    free(label);
    free(queue);
    free(answer);
}

static void blast(void) {
    char *next = allocate(1);
    for (int row = 1; row <= rows; row++)
        for (int cell = row * width + 1, end = cell + cols; cell < end; cell++) {
            bool hit = (grid[cell] == 'O') | (grid[cell - 1] == 'O') | (grid[cell + 1] == 'O') |
                       (grid[cell - width] == 'O') | (grid[cell + width] == 'O');
            next[cell] = hit ? '.' : 'O';
        }
    free(grid);
    grid = next;
}

static void solve_bomberman(void) {
    read_case('.');
    if (seconds > 1 && seconds % 2 == 0)
        memset(grid, 'O', (size_t)(rows + 2) * (size_t)width);
    if (seconds > 1 && seconds % 2 == 1)
        blast();
    if (seconds > 1 && seconds % 4 == 1)
        blast();
    write_rows(grid);
}

static void solve_whiten(void) {
    read_case('W');
    for (int row = 1; row <= rows; row++)
        for (int col = 1; col <= cols; col++) {
            int neighbours = (row > 1) + (row < rows) + (col > 1) + (col < cols);
            char *cell = &grid[row * width + col];
            *cell = (*cell == 'B') != (neighbours % 2 == 0) ? '2' : '3';
        }
    puts("1");
    write_rows(grid);
}

int main(int argc, char **argv) {
    static char input_buffer[1 << 16], output_buffer[1 << 16];
    setvbuf(stdin, input_buffer, _IOFBF, sizeof input_buffer);
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    const char *problem = argc == 2 ? argv[1] : "";
    if (strcmp(problem, "islands") == 0)
        solve_islands();
    else if (strcmp(problem, "bomberman") == 0)
        solve_bomberman();
    else if (strcmp(problem, "whiten") == 0)
        solve_whiten();
    else
        return 2;
    return 0;
}
