/* Judging a grid answer in bit planes: against gridbatch's own, or by the problem's checker. */
#pragma once

#include "problem/builtin/plane_case.h"

/* A gb_problem_type's `judge`. */
bool gb_judge_cells(gb_instance *instance, gb_source *source, gb_role role, gb_verdict *verdict,
                    gb_error *error);
/* After a verdict: sets `faults` to the cells that make `candidate` wrong. */
bool gb_mark_wrong_cells(gb_plane_case *planes, gb_error *error);
