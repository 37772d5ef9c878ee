/* The subcommands. Each returns the exit status. */
#pragma once

#include "problem/worker.h"
#include "terminal/print.h"
#include "usage/parse.h"
#include "usage/tables.h"

int cli_run(const cli_arguments *arguments); /* also verify and judge */
int cli_solve(const cli_arguments *arguments);
int cli_list(const cli_arguments *arguments);
int cli_validate(const cli_arguments *arguments);
int cli_gen(const cli_arguments *arguments);
int cli_check(const cli_arguments *arguments);
int cli_stress(const cli_arguments *arguments);
int cli_report(const cli_arguments *arguments);
int cli_compare(const cli_arguments *arguments);
int cli_bench(const cli_arguments *arguments);
int cli_show(const cli_arguments *arguments);
int cli_info(const cli_arguments *arguments);

/* Single files that are named on the command line. */

/* A file's name in messages; "-" is standard input. */
const char *cli_operand_label(const char *path);

/* Fails if "-" stands for more than one file: the second would seem empty. */
bool cli_check_one_stdin(gb_strings paths, gb_error *error);

/* Reads and solves the first operand in a new worker, which the caller frees. Prints what goes
 * wrong, and returns the exit status. */
int cli_solve_operand(const cli_arguments *arguments, gb_worker **worker);
