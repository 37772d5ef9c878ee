/* A perfect maze of sea between walls of land, by Eller's method: row by row, remembering only
 * which rooms of the current row are already connected. */
#include "problem/builtin/islands/generate.h"

/* Connected rooms form a circular list in the order of their columns. Passages do not cross, so a
 * room is connected to the one on its right exactly when that is the next in its list. */
typedef struct room {
    uint32_t previous, next;
} room;

static void join_with_right(room *rooms, uint32_t left) {
    uint32_t right = left + 1;
    rooms[rooms[right].previous].next = rooms[left].next;
    rooms[rooms[left].next].previous = rooms[right].previous;
    rooms[left].next = right;
    rooms[right].previous = left;
}

static void isolate(room *rooms, uint32_t index) {
    rooms[rooms[index].previous].next = rooms[index].next;
    rooms[rooms[index].next].previous = rooms[index].previous;
    rooms[index] = (room){index, index};
}

/* Every group of rooms keeps a passage down, until the last row joins them all. */
static void dig_row(gb_canvas *canvas, room *rooms, uint32_t count, uint32_t row, bool last) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t col = 2 + 2 * i;
        uint64_t coins = gb_random_next(&canvas->random);
        gb_plane_set(canvas->cells, row, col, false);
        if (i + 1 < count && rooms[i].next != i + 1 && (last || coins & 1)) {
            join_with_right(rooms, i);
            gb_plane_set(canvas->cells, row, col + 1, false);
        }
        if (last || (rooms[i].next != i && coins & 2))
            isolate(rooms, i);
        else
            gb_plane_set(canvas->cells, row + 1, col, false);
    }
}

void gb_draw_maze(gb_canvas *canvas) {
    gb_plane *map = canvas->cells;
    gb_plane_fill(map, true);
    if (map->rows < 5 || map->cols < 5)
        return;
    uint32_t across = (map->cols - 3) / 2, down = (map->rows - 3) / 2;
    if (!gb_buffer_reserve(&canvas->memory, across * sizeof(room)))
        return;
    room *rooms = (room *)(void *)canvas->memory.data;
    for (uint32_t i = 0; i < across; i++)
        rooms[i] = (room){i, i};
    for (uint32_t i = 0; i < down && !gb_cancelled(canvas->cancel); i++)
        dig_row(canvas, rooms, across, 2 + 2 * i, i + 1 == down);
    gb_plane_set(map, 1, 2, false); /* the entrance */
}
