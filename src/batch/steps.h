/* The steps of the pipeline. Each times itself into the record. One that returns false has given
 * the record its status and message. */
#pragma once

#include "batch/pipeline.h"

/* One case on its way. */
typedef struct gb_step {
    const gb_pipeline *pipeline;
    gb_worker *worker;
    const gb_case *item;
    gb_record *record;
} gb_step;

/* False for a case with a fault or without an input. */
bool gb_step_admit(const gb_case *item, gb_record *record);
/* Has the problem read the input, and records its name, size and id. */
bool gb_step_read(const gb_step *at);
bool gb_step_solve(const gb_step *at, gb_phase phase);
/* Has the problem judge a file: `wrong` with a diff, or `error` if it is unreadable. */
bool gb_step_judge(gb_worker *worker, const gb_file *file, gb_role role, gb_record *record);
/* Holds a program's output against the expected file, by the checker or the comparison. Without an
 * expected file, the problem's own answer stands in. */
bool gb_step_compare(const gb_step *at, const gb_file *expected, const gb_file *output);
/* The program's standard output, until anything else is run. NULL if the problem answers. */
const gb_file *gb_step_output(const gb_step *at);
/* Writes that file to the destination, or for NULL the problem's own answer. */
bool gb_step_write(const gb_step *at, const gb_file *file);
bool gb_step_miss_expected(const gb_step *at);
/* Makes sure that there is something right to hold a program's output against. */
bool gb_step_prepare_reference(const gb_step *at);
/* Makes the answer the expected file, unless that is right already. */
void gb_step_update(const gb_step *at);
