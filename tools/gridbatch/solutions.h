/* What `judge`, `stress` and `run --solution` share: from the options to programs and limits. */
#pragma once

#include "batch/driver.h"
#include "compare/texts.h"
#include "judge/checker.h"
#include "judge/program.h"
#include "problem/builtin/builtin.h"
#include "usage/parse.h"

/* The options, else the statement's limits if there is one, else the defaults. */
gb_limits cli_limits(const cli_arguments *arguments, const gb_statement *statement);

/* A usage error unless exactly one of --solution and a command is given. */
bool cli_check_one_source(const cli_arguments *arguments, gb_error *error);
/* Each --solution, or the command after "--". Nothing is built yet. */
bool cli_find_solutions(const cli_arguments *arguments, gb_programs *solutions, gb_error *error);
/* The same, for a command that takes exactly one. */
bool cli_find_solution(const cli_arguments *arguments, gb_programs *solution, gb_error *error);

/* Hides all that the command reads and writes in the solutions' sandbox. `stress` has no driver. */
bool cli_settle_sandbox(const cli_arguments *arguments, const gb_driver *driver,
                        const gb_programs *solutions, gb_error *error);

/* For a program without which there is no going on. Prints the compiler's complaint. */
bool cli_require_built(const gb_program *program, gb_error *error);

bool cli_check_languages(const cli_arguments *arguments, gb_error *error);
bool cli_check_comparison(const cli_arguments *arguments, gb_error *error);
gb_comparison cli_comparison(const cli_arguments *arguments);
/* That of --checker, if it is given. */
bool cli_build_checker(const cli_arguments *arguments, gb_programs *checkers, gb_checker *checker,
                       gb_error *error);
