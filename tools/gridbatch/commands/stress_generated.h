/* `stress --generator`, and what it shares with the built-in problems' search. */
#pragma once

#include "batch/case_pair.h"
#include "usage/tables.h"

int cli_stress_generated(const cli_arguments *arguments, uint64_t seed, uint64_t search_ns);
/* As NAME-1, or under the next free number, and says so. `original` may be NULL. */
bool cli_save_failure(const cli_arguments *arguments, const char *name, const gb_case_pair *pair,
                      const gb_case_pair *original, gb_error *error);
