#include "problem/builtin/builtin.h"

const gb_statement gb_whiten_statements[] = {
    {.name = "whiten",
     .min_side = 1,
     .max_side = 2000,
     .time_limit_ms = 1000,
     .memory_limit_mb = 512},
    {.name = NULL},
};
