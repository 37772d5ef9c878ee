/* What `judge`, `run` and `verify` take from packages, where the command line is silent. A program
 * is judged on one package at a time. Plug-ins take each case's way of comparing from its own. */
#pragma once

#include "session.h"

/* For programs: says whether the rest applies, to the session's first package. */
bool cli_find_package(cli_session *session, bool *applies, gb_error *error);
/* Before anything is built: sets the limits and rules, and adds the checker and the submissions. */
bool cli_take_package(cli_session *session, gb_program_plan *plan, gb_programs *solutions,
                      gb_programs *checkers, gb_error *error);
/* Once they are built: works out the time limit if need be, and gives the line that says what was
 * taken. */
const char *cli_complete_package(cli_session *session, gb_program_plan *plan,
                                 gb_programs *solutions, gb_error *error);

/* The same three for plug-ins. */
bool cli_find_comparisons(cli_session *session, bool *applies, gb_error *error);
bool cli_take_comparisons(cli_session *session, gb_program_plan *plan, gb_programs *checkers,
                          gb_error *error);
const char *cli_describe_comparisons(cli_session *session, const gb_program_plan *plan,
                                     gb_error *error);

/* That of --checker, or those that the packages have added. There may be none. */
bool cli_build_checkers(cli_session *session, gb_program_plan *plan, gb_programs *checkers,
                        gb_error *error);
