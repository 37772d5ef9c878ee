/* A problem that a user has described with a gridbatch_problem. */
#pragma once

#include "grid/grid.h"
#include "grid/text_reader.h"
#include "gridbatch/gridbatch.h"
#include "problem/problem.h"

/* What a plug-in that drives the reader asks for first, and so what its inputs start with. */
typedef struct gb_first_read {
    bool tells;
    gb_grid_request request;
} gb_first_read;

/* It points into itself, so it stays where it was defined. */
typedef struct gb_plugin {
    gridbatch_problem functions; /* its strings are not kept */
    char name[64];
    uint64_t version; /* a digest */
    gb_format format; /* `own` is NULL without a header */
    gb_own_format grid;
    /* Its owner may put something in place of gb_ask_first_read. */
    gb_first_read (*ask_first_read)(const struct gb_plugin *plugin);
    void *owner;
} gb_plugin;

/* Calls the plug-in's `solve`, and ends it at that read. */
gb_first_read gb_ask_first_read(const gb_plugin *plugin);

/* Checks and copies the description. After a failure, both results are as they were. */
bool gb_define_plugin(const gridbatch_problem *description, gb_plugin *own, gb_problem *problem,
                      gb_error *error);
