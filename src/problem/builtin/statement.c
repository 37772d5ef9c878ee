#include "problem/builtin/builtin.h"

static void note_violation(void *allowed, uint32_t row, uint32_t col, const char *cause) {
    (void)row, (void)col, (void)cause;
    *(bool *)allowed = false;
}

bool gb_statement_allows(const gb_statement *statement, const gb_grid *grid) {
    bool allowed = gb_statement_allows_side(statement, grid->cells.rows) &&
                   gb_statement_allows_side(statement, grid->cells.cols) &&
                   (!grid->format->parameter_name ||
                    gb_statement_allows_parameter(statement, grid->parameter));
    if (allowed && statement->check_cells)
        statement->check_cells(grid, note_violation, &allowed);
    return allowed;
}
