#pragma once

#include "report/study/bench.h"
#include "usage/tables.h"

/* Gives the bench its configurations and rounds, in its run's arena. */
bool cli_plan_bench(const cli_arguments *arguments, gb_bench *bench, gb_error *error);
