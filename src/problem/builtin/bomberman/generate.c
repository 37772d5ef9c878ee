#include "problem/builtin/generator.h"

#define SAMPLE "......./...O.../....O../......./OO...../OO....."

/* A recipe is the kind, rows, columns, 0, density and N. Sparse grids are the telling ones, since a
 * dense one leaves next to nothing after its first blast. */
static const gb_planned_case contest[] = {
    {"sample", {.parameter = 3}, SAMPLE},
    {"sample", {.parameter = 4}, SAMPLE},
    {"sample", {.parameter = 5}, SAMPLE},
    {"smallest", {.parameter = 1}, "O"},
    {"smallest", {.parameter = 2}, "."},
    {"smallest", {.parameter = 3}, "O"},
    {"smallest", {.parameter = 5}, "."},
    {"first-second", {.parameter = 1}, ".O"},
    {"no-return", {.parameter = 5}, ".O"},
    {"no-return", {.parameter = 5}, ".O./OO./..."},
    {"same-second", {.parameter = 3}, "OO."},
    {"corner", {.parameter = 3}, "../.O"},
    {"row-end", {.parameter = 3}, "../O."},
    {"one-row", {"random", 1, 200, 0, 0.2, 7}, NULL},
    {"one-column", {"random", 200, 1, 0, 0.2, 9}, NULL},
    {"small", {"random", 9, 14, 0, 0.15, 11}, NULL},
    {"small", {"random", 17, 12, 0, 0.15, 13}, NULL},
    {"medium", {"random", 63, 65, 0, 0.1, 99}, NULL},
    {"medium", {"random", 130, 64, 0, 0.2, 101}, NULL},
    {"largest", {"random", 200, 200, 0, 0.5, 1}, NULL},
    {"largest", {"random", 200, 200, 0, 0.1, 197}, NULL},
    {"largest", {"random", 200, 200, 0, 0.1, 198}, NULL},
    {"largest", {"random", 200, 200, 0, 0.1, 199}, NULL},
    {"largest", {"random", 200, 200, 0, 0.1, 200}, NULL},
    {"sparse", {"random", 200, 200, 0, 0.005, 195}, NULL},
    {"dense", {"random", 200, 200, 0, 0.6, 193}, NULL},
    {"empty", {"empty", 200, 200, 0, -1, 199}, NULL},
    {"full", {"full", 200, 200, 0, -1, 197}, NULL},
    {"checker", {"checker", 200, 200, 0, -1, 197}, NULL},
    {"stripes", {"stripes", 200, 200, 0, -1, 199}, NULL},
    {"long", {"random", 200, 200, 0, 0.1, 201}, NULL},
    {"long", {"random", 200, 200, 0, 0.2, 65537}, NULL},
    {"longest", {.parameter = 999999997}, ".O"},
    {"longest", {"random", 200, 200, 0, 0.1, 999999997}, NULL},
    {"longest", {"random", 200, 200, 0, 0.1, 999999998}, NULL},
    {"longest", {"random", 200, 200, 0, 0.1, 999999999}, NULL},
    {"longest", {"random", 200, 200, 0, 0.1, 1000000000}, NULL},
    {.purpose = NULL},
};

/* Five seconds is the first N that takes two blasts, the most that any N takes. */
const gb_generators gb_bomberman_generators = {.default_parameter = 5, .contest = contest};
