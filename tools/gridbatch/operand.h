/* Single files that are named on the command line. */
#pragma once

#include "base/text.h"
#include "io/source.h"
#include "problems/workspace.h"
#include "result/run.h"

/* Opens a file of any kind as text, a pipe too; "-" is standard input. */
bool cli_open_operand(gb_source *source, const char *path, gb_error *error);

/* Its name in messages. */
const char *cli_operand_label(const char *path);

/* Fails if "-" stands for more than one file: the second would seem empty. */
bool cli_check_one_stdin(gb_strings paths, gb_error *error);

/* Reads and solves a case of the named problem, or with NULL of any. Prints what goes wrong, and
 * returns the exit status. */
int cli_solve_operand(gb_workspace *workspace, const char *path, const char *problem_name);

/* Reads a stored report into `run`, which was all zero and is to be freed even after a failure. */
bool cli_load_report(const char *path, gb_run *run, gb_error *error);
