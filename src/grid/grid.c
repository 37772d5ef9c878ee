#include "grid/grid.h"

#include <string.h>

void gb_tabulate_cells(const char *cells, uint8_t table[16]) {
    for (const unsigned char *cell = (const unsigned char *)cells; *cell; cell++)
        table[*cell % 16] |= (uint8_t)(1 << *cell / 16);
}

static uint64_t digest_plane(const gb_plane *plane) {
    return gb_digest(gb_plane_row(plane, 0), gb_plane_bytes(plane), 0);
}

uint64_t gb_grid_id(const gb_grid *grid) {
    const gb_plane *cells = &grid->cells;
    const uint64_t header[] = {cells->rows, cells->cols,
                               grid->format->parameter_name ? grid->parameter : 0,
                               digest_plane(cells)};
    const char *name = grid->format->name;
    return gb_digest(header, sizeof header, gb_digest(name, strlen(name), 0));
}

uint64_t gb_answer_id(const gb_answer *answer) {
    const uint64_t planes[] = {digest_plane(&answer->low),
                               answer->has_high ? digest_plane(&answer->high) : 0};
    return gb_digest(planes, sizeof planes, 0);
}

void gb_answer_free(gb_answer *answer) {
    gb_plane_free(&answer->low);
    gb_plane_free(&answer->high);
}
