#include "problem/builtin/builtin.h"

static void check_cells(const gb_grid *grid, gb_violation_handler *report, void *context) {
    const gb_plane *map = &grid->cells;
    for (uint32_t row = 0; row < map->rows; row++) {
        bool whole_row = row == 0 || row == map->rows - 1 || map->cols == 1;
        for (uint32_t col = 0; col < map->cols; col += whole_row ? 1 : map->cols - 1)
            if (gb_plane_get(map, row, col))
                report(context, row + 1, col + 1, "land on the border, which must be sea");
    }
    if (gb_plane_count(map) == 0)
        report(context, 0, 0, "the map has no land");
}

const gb_statement gb_islands_statements[] = {
    {.name = "islands",
     .min_side = 3,
     .max_side = 2000,
     .time_limit_ms = 5000,
     .memory_limit_mb = 768,
     .check_cells = check_cells},
    {.name = NULL},
};
