/* Single files that are named on the command line. */
#pragma once

#include "problem/worker.h"
#include "usage/tables.h"

/* A file's name in messages; "-" is standard input. */
const char *cli_operand_label(const char *path);

/* Fails if "-" stands for more than one file: the second would seem empty. */
bool cli_check_one_stdin(gb_strings paths, gb_error *error);

/* Reads and solves the first operand in a new worker, which the caller frees. Prints what goes
 * wrong, and returns the exit status. */
int cli_solve_operand(const cli_arguments *arguments, gb_worker **worker);
