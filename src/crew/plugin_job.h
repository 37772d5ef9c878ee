/* The pipeline in which a plug-in answers, and a comparison of texts or a checker program decides.
 */
#pragma once

#include "judge/program_jobs.h"

/* As gb_driver_solve. Of the plan, only the rules and the checker count. */
bool gb_run_plugin(const gb_program_plan *plan, gb_driver *driver, gb_error *error);
