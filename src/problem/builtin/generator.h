/* Making cases. The same recipe gives the same grid on every machine. */
#pragma once

#include "problem/builtin/builtin.h"

typedef struct gb_recipe {
    const char *kind;
    uint32_t rows, cols;
    uint64_t seed;
    double density;     /* the share of set cells, 0 to 1; negative for the kind's default */
    uint64_t parameter; /* the header's third number, where there is one */
} gb_recipe;

/* One case of a problem's contest set. */
typedef struct gb_planned_case {
    const char *purpose; /* the end of its name */
    gb_recipe recipe;    /* without a seed */
    const char *picture; /* instead of a kind and a size: the rows, separated by '/' */
} gb_planned_case;

typedef struct gb_generators {
    const struct gb_kind *kinds;      /* beyond those of every problem; a NULL name ends them */
    void (*conform)(gb_plane *cells); /* applies the statement's rules on cells; may be NULL */
    uint64_t default_parameter;
    /* A NULL purpose ends it. A statement takes the cases whose parameter it allows. */
    const gb_planned_case *contest;
} gb_generators;

/* The name of the problem's index-th kind, or NULL past the last. */
const char *gb_kind_name(const gb_builtin *problem, size_t index);

/* An unknown name is a usage error, which lists the kinds. */
const struct gb_kind *gb_kind_find(const gb_builtin *problem, const char *name, gb_error *error);

/* A usage error if the recipe names no kind, or asks for more than a case file may hold. */
bool gb_recipe_check(const gb_builtin *problem, const gb_recipe *recipe, gb_error *error);

/* At any size and parameter that the statement allows, the grid keeps all its rules. */
bool gb_generate(const gb_builtin *problem, const gb_recipe *recipe, gb_grid *grid,
                 gb_error *error);

bool gb_generate_planned(const gb_builtin *problem, const gb_planned_case *planned, uint64_t seed,
                         const gb_cancel *cancel, gb_grid *grid, gb_error *error);
