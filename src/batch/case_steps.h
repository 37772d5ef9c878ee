/* Steps that the jobs share. Each times itself into the record. One that returns false has given
 * the record its status and message. */
#pragma once

#include "problems/workspace.h"
#include "result/record.h"
#include "set/set.h"

/* A gb_job's open_worker and close_worker, for a job whose worker is a gb_workspace. */
void *gb_open_workspace_worker(void *context, const gb_cancel *cancel, gb_error *error);
void gb_close_workspace_worker(void *worker);

/* False for a case with a fault or without an input. */
bool gb_step_admit(const gb_case *item, gb_record *record);

/* Makes the case `missing` for want of an expected file. Returns false. */
bool gb_step_miss_expected(const gb_case *item, gb_record *record);
/* Reads the input, and records its problem, size and id. A NULL problem is told from the file. */
bool gb_step_read(gb_workspace *workspace, const gb_file *input, const gb_problem *problem,
                  gb_record *record);
bool gb_step_solve(gb_workspace *workspace, const gb_file *input, gb_record *record);

/* Judges a file as an answer to the solved case: `wrong` with a diff, or `error` if unreadable. */
bool gb_step_judge(gb_workspace *workspace, const gb_file *file, gb_role role, gb_record *record);
/* Its first half, which only times itself: the caller decides what the verdict or error means. */
bool gb_find_verdict(gb_workspace *workspace, const gb_file *file, gb_role role, gb_record *record,
                     gb_verdict *verdict, gb_error *error);
