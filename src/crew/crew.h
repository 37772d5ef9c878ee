/* The loop on processes instead of threads, so that a plug-in's crash or hang costs one case.
 *
 * Each process lives for many cases. It takes them from the queue itself, runs the whole pipeline,
 * and posts the records. The parent runs no case. It collects the records, keeps the time and the
 * memory budget, and replaces whoever dies.
 *
 * A death is blamed on a case only if its process had run no other. Otherwise the case is run again
 * in a process of its own. If it survives there, an earlier case may have damaged the memory, and
 * with it others' results. So each case of the dead process is run again likewise, and the run
 * fails. */
#pragma once

#include "batch/pipeline.h"
#include "judge/program_jobs.h"

/* The limit is on an item's CPU time, with wall time as for a judged program. 0 is none. */
gb_crew gb_crew_of_processes(const gb_pipeline *pipeline, uint64_t time_limit_ns);

/* For a job: the rest of the item at hand is not the plug-in's time. */
void gb_crew_stop_clock(void);

/* As gb_driver_solve, for plug-ins. Of the plan, only the rules and the checker count. */
bool gb_run_plugin(const gb_program_plan *plan, gb_driver *driver, gb_error *error);
