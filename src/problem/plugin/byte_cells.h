/* Holding a text against an answer that is a grid of characters, in one pass. */
#pragma once

#include "grid/byte_grid.h"
#include "problem/problem.h"

/* Leaves the input's side of a diff blank. False if no verdict was reached. */
bool gb_judge_byte_cells(const gb_byte_grid *own, gb_source *source, gb_role role,
                         gb_verdict *verdict, gb_error *error);
