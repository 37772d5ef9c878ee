/* Making cases. The same recipe gives the same grid on every machine. */
#pragma once

#include "base/cancel.h"
#include "base/random.h"
#include "grid/plane.h"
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
bool gb_generate(const gb_builtin *problem, const gb_recipe *recipe, const gb_cancel *cancel,
                 gb_grid *grid, gb_error *error);

bool gb_generate_planned(const gb_builtin *problem, const gb_planned_case *planned, uint64_t seed,
                         const gb_cancel *cancel, gb_grid *grid, gb_error *error);

/* What a kind of generated case draws on, and with. Drawing uses integers only, and draws random
 * numbers in separate statements, so that no machine or compiler changes a cell. */

#define GB_EVEN_COLUMNS UINT64_C(0x5555555555555555)
#define GB_ODD_COLUMNS UINT64_C(0xaaaaaaaaaaaaaaaa)
#define GB_ALL_COLUMNS UINT64_MAX

typedef struct gb_canvas {
    gb_plane *cells; /* comes all zero; what is drawn on the spare bits is wiped afterwards */
    gb_random random;
    uint64_t density;        /* in units of 2^-32 */
    gb_buffer memory;        /* for the kind's own use; if reserving it fails, so does the case */
    const gb_cancel *cancel; /* a slow kind looks at it now and then, and just stops */
} gb_canvas;

typedef struct gb_kind {
    const char *name;
    void (*draw)(gb_canvas *canvas);
    double default_density; /* 0 for a kind that takes none */
} gb_kind;

/* The kinds of every problem. A NULL name ends them. */
extern const gb_kind gb_common_kinds[];

/* Gives the columns from `first` up to `end` the bits that `pattern` has in their places. */
void gb_draw_span(gb_plane *cells, uint32_t row, uint32_t first, uint32_t end, uint64_t pattern);
/* Flips each cell with the canvas's density as its chance. */
void gb_draw_noise(gb_canvas *canvas);
void gb_draw_checker(gb_canvas *canvas);
