/* A problem that a user has described with a gridbatch_problem. */
#pragma once

#include "grid/grid.h"
#include "gridbatch/gridbatch.h"
#include "problem/problem.h"

/* It points into itself, so it stays where it was defined. */
typedef struct gb_plugin {
    gridbatch_problem functions; /* its strings are not kept */
    char name[64];
    uint64_t version; /* a digest */
    gb_format format; /* `own` is NULL without a header */
    gb_own_format grid;
} gb_plugin;

/* Checks and copies the description. After a failure, both results are as they were. */
bool gb_define_plugin(const gridbatch_problem *description, gb_plugin *own, gb_problem *problem,
                      gb_error *error);
