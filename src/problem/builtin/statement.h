/* The limits that a problem's statement sets, which are narrower than what gridbatch solves. */
#pragma once

#include "grid/grid.h"

/* Receives each broken rule. Row and column count from 1; row 0 means the grid as a whole. */
typedef void gb_violation_handler(void *context, uint32_t row, uint32_t col, const char *cause);

typedef struct gb_statement {
    const char *name; /* as given to --problem */
    uint32_t min_side, max_side;
    uint64_t min_parameter, max_parameter;
    uint32_t time_limit_ms, memory_limit_mb;
    /* The rules on the cells themselves, or NULL. */
    void (*check_cells)(const gb_grid *grid, gb_violation_handler *report, void *context);
} gb_statement;

static inline bool gb_statement_allows_side(const gb_statement *statement, uint64_t side) {
    return side >= statement->min_side && side <= statement->max_side;
}

static inline bool gb_statement_allows_parameter(const gb_statement *statement, uint64_t value) {
    return value >= statement->min_parameter && value <= statement->max_parameter;
}

bool gb_statement_allows(const gb_statement *statement, const gb_grid *grid);
