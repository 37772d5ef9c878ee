#include "problem/builtin/generator.h"

/* A recipe is the kind, rows, columns, 0, density and 0. What a cell needs depends on its number of
 * neighbours, so every thin shape is here. */
static const gb_planned_case contest[] = {
    {"sample", .picture = "WBW/BWB"},
    {"sample", .picture = "B"},
    {"sample", .picture = "BWB"},
    {"smallest", .picture = "W"},
    {"two-cells", .picture = "WW"},
    {"two-cells", .picture = "WB"},
    {"two-cells", .picture = "B/W"},
    {"only-corners", .picture = "WW/WW"},
    {"one-row", {"random", 1, 2000, 0, 0.5, 0}, NULL},
    {"one-column", {"random", 2000, 1, 0, 0.5, 0}, NULL},
    {"two-rows", {"random", 2, 2000, 0, 0.5, 0}, NULL},
    {"two-columns", {"random", 2000, 2, 0, 0.5, 0}, NULL},
    {"small", {"random", 4, 4, 0, 0.5, 0}, NULL},
    {"small", {"random", 5, 5, 0, 0.5, 0}, NULL},
    {"medium", {"random", 63, 65, 0, 0.5, 0}, NULL},
    {"medium", {"random", 500, 256, 0, 0.5, 0}, NULL},
    {"largest", {"random", 2000, 2000, 0, 0.5, 0}, NULL},
    {"sparse", {"random", 1999, 2000, 0, 0.01, 0}, NULL},
    {"dense", {"random", 2000, 1999, 0, 0.99, 0}, NULL},
    {"empty", {"empty", 2000, 2000, 0, -1, 0}, NULL},
    {"full", {"full", 2000, 2000, 0, -1, 0}, NULL},
    {"checker", {"checker", 2000, 2000, 0, -1, 0}, NULL},
    {"stripes", {"stripes", 2000, 2000, 0, -1, 0}, NULL},
    {.purpose = NULL},
};

const gb_generators gb_whiten_generators = {.contest = contest};
