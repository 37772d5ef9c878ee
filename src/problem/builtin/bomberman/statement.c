#include "problem/builtin/builtin.h"

#define LIMITS                                                                                     \
    .min_side = 1, .max_side = 200, .min_parameter = 1, .time_limit_ms = 2000,                     \
    .memory_limit_mb = 512

const gb_statement gb_bomberman_statements[] = {
    {.name = "bomberman", LIMITS, .max_parameter = 200},
    {.name = "bomberman-large", LIMITS, .max_parameter = 1000000000},
    {.name = NULL},
};
