/* What `compare` prints of problems and cases. */
#pragma once

#include "report/study/history.h"
#include "terminal/style.h"

bool cli_print_changes(const cli_view *view, const gb_history *history, gb_error *error);
