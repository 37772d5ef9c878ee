/* What `judge` takes from a package, where the command line is silent. */
#pragma once

#include "session.h"

/* Looks around the SETs too, and says whether the rest applies. */
bool cli_find_package(cli_session *session, bool *applies, gb_error *error);
/* Before anything is built: sets the limits and rules, and adds the checker and the submissions. */
bool cli_take_package(cli_session *session, gb_program_plan *plan, gb_programs *solutions,
                      gb_programs *checkers, gb_error *error);
/* Once they are built: works out the time limit if need be, and gives the line that says what was
 * taken. */
const char *cli_complete_package(cli_session *session, gb_program_plan *plan,
                                 gb_programs *solutions, gb_error *error);

/* The same three where a plug-in answers, which takes only the comparison or the checker. */
bool cli_find_comparison(cli_session *session, bool *applies, gb_error *error);
bool cli_take_comparison(cli_session *session, gb_program_plan *plan, gb_programs *checkers,
                         gb_error *error);
const char *cli_describe_comparison(cli_session *session, const gb_program_plan *plan,
                                    gb_error *error);
