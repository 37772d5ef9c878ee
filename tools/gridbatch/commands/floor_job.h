/* The reads and writes of a run, with no computing. */
#pragma once

#include "batch/loop.h"

typedef struct cli_floor_plan {
    const gb_set *set;
    const char *directory;
    const gb_run *model; /* a run of the same set, whose outputs' sizes are taken */
    bool reads_expected;
} cli_floor_plan;

gb_job cli_floor_job(cli_floor_plan *plan);
