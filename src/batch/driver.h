/* A run over a set from its start to its end, for the command and the library alike. */
#pragma once

#include "batch/pipeline.h"
#include "output/reports.h"

/* The caller fills the settings and the named reports, and leaves the rest zero. */
typedef struct gb_driver {
    const char *command, *label;
    gb_set_options cases;
    gb_destination_options outputs; /* nothing is written without `directory` */
    gb_loop_options loop;           /* 0 threads is the default */
    gb_pipeline pipeline;           /* the driver adds the set and the destination */
    gb_gate gate;                   /* and here the set */
    gb_reports reports;

    gb_run run;
    gb_set *set;
    gb_marks marks;
    uint64_t files_id; /* for the run's checks */
} gb_driver;

/* Sets earlier reports aside and starts the clock. The pipeline needs no problem yet. */
bool gb_driver_begin(gb_driver *driver, gb_error *error);
bool gb_driver_find_cases(gb_driver *driver, gb_error *error);
/* Enters the destination, if there is one. `program_id` tells apart the programs that answer. */
bool gb_driver_enter(gb_driver *driver, uint64_t program_id, gb_error *error);
/* The same, where the problem answers. */
bool gb_driver_enter_to_solve(gb_driver *driver, gb_error *error);
/* Runs a job over the cases, with a record for each. */
bool gb_driver_run_job(gb_driver *driver, gb_job job, gb_error *error);
/* Those two, for a pipeline in which the problem answers. */
bool gb_driver_solve(gb_driver *driver, gb_error *error);
/* Stops the clock and writes the reports. The run then has its outcome. */
void gb_driver_finish(gb_driver *driver);
/* Lets go of the output directory, and keeps the results. */
void gb_driver_release(gb_driver *driver);
/* Always called last, even after a failure. */
void gb_driver_close(gb_driver *driver);
