#pragma once

#include "report/compare.h"
#include "terminal/style.h"

/* Changed verdicts, then speed by problem and by case. `fail_slower` is negative if not given. */
bool cli_print_comparison(const cli_view *view, const gb_changes *comparison, double fail_slower,
                          gb_error *error);
