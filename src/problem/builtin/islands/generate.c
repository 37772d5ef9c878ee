#include "problem/builtin/islands/generate.h"

#include "problem/builtin/generator.h"

static const gb_kind kinds[] = {
    {"terrain", gb_draw_terrain, 0},
    {"rings", gb_draw_rings, 0},
    {"chipped-rings", gb_draw_chipped_rings, 0},
    {"broken-rings", gb_draw_broken_rings, 0},
    {"atolls", gb_draw_atolls, 0},
    {"diamonds", gb_draw_diamonds, 0},
    {"noisy-checker", gb_draw_noisy_checker, 0.1},
    {"spiral", gb_draw_spiral, 0},
    {"maze", gb_draw_maze, 0},
    {"comb", gb_draw_comb, 0},
    {"lattice", gb_draw_lattice, 0},
    {NULL, NULL, 0},
};

/* A sea border and some land. A map too thin to have an inside is left as it was drawn. */
static void conform(gb_plane *map) {
    if (map->rows < 3 || map->cols < 3)
        return;
    gb_draw_span(map, 0, 0, map->cols, 0);
    gb_draw_span(map, map->rows - 1, 0, map->cols, 0);
    for (uint32_t row = 0; row < map->rows; row++) {
        gb_plane_set(map, row, 0, false);
        gb_plane_set(map, row, map->cols - 1, false);
    }
    if (gb_plane_count(map) == 0)
        gb_plane_set(map, map->rows / 2, map->cols / 2, true);
}

/* A recipe is the kind, rows, columns, 0, density and 0. Each picture after the samples defeats one
 * wrong idea, whatever the seed. */
static const gb_planned_case contest[] = {
    {"sample",
     .picture = "......./.#####./.#...#./.#...#./.#.#.#./.#...#./.#...#./.#####./......."},
    {"sample",
     .picture = "......./..###../.#...#./.#...#./.#.#.#./.#...#./.#...#./..###../......."},
    {"sample", .picture = ".../.#./..."},
    {"diamond", .picture = "......./...#.../..#.#../.#.#.#./..#.#../...#.../......."},
    {"chipped-ring", .picture = "......./.#####./.#...#./.#.#.#./.##.##./..##.../......."},
    {"four-walls", .picture = "......./..###../.#...#./.#.#.#./.#...#./..###../......."},
    {"cross", .picture = "......./...#.../......./.#.#.#./......./...#.../......."},
    {"shared-lake",
     .picture = "........./.#######./.#.....#./.#.#.#.#./.#.....#./.#######./........."},
    {"diamond-in-ring", .picture = ".........../.#########./.#.......#./.#...#...#./.#..#.#..#./"
                                   ".#.#.#.#.#./.#..#.#..#./.#...#...#./.#.......#./.#########./"
                                   "..........."},
    {"one-row", {"random", 3, 2000, 0, 0.5, 0}, NULL},
    {"one-column", {"random", 2000, 3, 0, 0.5, 0}, NULL},
    {"flat", {"atolls", 7, 2000, 0, -1, 0}, NULL},
    {"narrow", {"atolls", 2000, 7, 0, -1, 0}, NULL},
    {"small", {"atolls", 20, 30, 0, -1, 0}, NULL},
    {"small", {"random", 40, 40, 0, 0.6, 0}, NULL},
    {"medium", {"random", 129, 64, 0, 0.65, 0}, NULL},
    {"medium", {"terrain", 300, 500, 0, -1, 0}, NULL},
    {"sparse", {"random", 2000, 2000, 0, 0.3, 0}, NULL},
    {"largest", {"random", 2000, 2000, 0, 0.55, 0}, NULL},
    {"largest", {"random", 2000, 2000, 0, 0.6, 0}, NULL},
    {"dense", {"random", 2000, 2000, 0, 0.75, 0}, NULL},
    {"empty", {"empty", 2000, 2000, 0, -1, 0}, NULL},
    {"full", {"full", 2000, 2000, 0, -1, 0}, NULL},
    {"checker", {"checker", 2000, 2000, 0, -1, 0}, NULL},
    {"stripes", {"stripes", 2000, 2000, 0, -1, 0}, NULL},
    {"terrain", {"terrain", 2000, 2000, 0, -1, 0}, NULL},
    {"rings", {"rings", 2000, 2000, 0, -1, 0}, NULL},
    {"chipped-rings", {"chipped-rings", 1999, 2000, 0, -1, 0}, NULL},
    {"broken-rings", {"broken-rings", 2000, 1999, 0, -1, 0}, NULL},
    {"atolls", {"atolls", 2000, 2000, 0, -1, 0}, NULL},
    {"diamonds", {"diamonds", 2000, 2000, 0, -1, 0}, NULL},
    {"noisy-checker", {"noisy-checker", 2000, 2000, 0, -1, 0}, NULL},
    {"spiral", {"spiral", 2000, 2000, 0, -1, 0}, NULL},
    {"maze", {"maze", 1999, 1999, 0, -1, 0}, NULL},
    {"comb", {"comb", 2000, 2000, 0, -1, 0}, NULL},
    {.purpose = NULL},
};

const gb_generators gb_islands_generators = {
    .kinds = kinds, .conform = conform, .contest = contest};
