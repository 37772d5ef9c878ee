#include "case/diff.h"

#include <stdlib.h>

gb_diff *gb_diff_new(uint32_t height, uint32_t width) {
    size_t cells = (size_t)height * width;
    gb_diff *diff = calloc(1, sizeof *diff + 3 * cells);
    if (!diff)
        return NULL;
    diff->height = height;
    diff->width = width;
    diff->input = (char *)(diff + 1);
    diff->expected = diff->input + cells;
    diff->actual = diff->expected + cells;
    return diff;
}
