/* The subcommands. Each returns the exit status. */
#pragma once

#include "terminal/print.h"
#include "usage/parse.h"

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
