/* examples/life.c as an ordinary program for one clean case on standard input: the same function,
 * with just enough around it. */
#include "../examples/life.c" /* NOLINT(bugprone-suspicious-include) */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static char *answer;

static char *framed_grid(ptrdiff_t rows, ptrdiff_t cols) {
    size_t size = (size_t)((rows + 2) * (cols + 1) + 1);
    char *memory = malloc(size);
    if (!memory)
        exit(1);
    memset(memory, '\n', (size_t)cols + 2);
    for (ptrdiff_t row = 1; row <= rows; row++)
        memory[(row + 1) * (cols + 1)] = '\n';
    memset(memory + size - (cols + 1), '\n', (size_t)cols + 1);
    return memory + cols + 2;
}

char *gridbatch_task_grid(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols) {
    (void)task;
    return answer = framed_grid(rows, cols);
}

void *gridbatch_task_scratch(gridbatch_task *task, size_t size) {
    (void)task;
    return calloc(size + 1, 1);
}

int main(void) {
    char line[80], *rest = line;
    int64_t numbers[3];
    if (!fgets(line, sizeof line, stdin))
        return 1;
    for (size_t i = 0; i < 3; i++)
        numbers[i] = strtoll(rest, &rest, 10);
    static gridbatch_input input;
    char *cells = framed_grid(numbers[0], numbers[1]);
    input = (gridbatch_input){.cells = cells,
                              .rows = numbers[0],
                              .cols = numbers[1],
                              .stride = numbers[1] + 1,
                              .numbers = numbers};
    size_t size = (size_t)(input.rows * input.stride);
    bool fine = fread(cells, size, 1, stdin) == 1 &&
                gridbatch_plugin.solve(NULL, &input) == GRIDBATCH_OK &&
                fwrite(answer, size, 1, stdout) == 1;
    input.numbers = NULL;
    return !fine;
}
