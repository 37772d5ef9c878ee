/* What `stress` shows. */
#pragma once

#include "judge/stress/stress.h"
#include "terminal/style.h"

/* One line on standard error. */
void cli_print_stress_step(const gb_trial *failure);
void cli_print_stress(const cli_view *view, const gb_stress_plan *plan,
                      const gb_stress_result *result, uint64_t elapsed_ns);
