#include "grid/grid.h"

#include "base/digest.h"

#include <string.h>

uint64_t gb_grid_id(const gb_grid *grid) {
    const gb_plane *cells = &grid->cells;
    const uint64_t header[] = {cells->rows, cells->cols,
                               grid->format->parameter_name ? grid->parameter : 0,
                               gb_digest(gb_plane_row(cells, 0), gb_plane_bytes(cells), 0)};
    const char *name = grid->format->name;
    return gb_digest(header, sizeof header, gb_digest(name, strlen(name), 0));
}

void gb_answer_free(gb_answer *answer) {
    gb_plane_free(&answer->low);
    gb_plane_free(&answer->high);
}
