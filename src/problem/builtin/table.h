/* The built-in problems. Nothing outside this folder knows one by name. */
#pragma once

#include "grid/case_reader.h"
#include "problem/builtin/plane_case.h"

/* A file that fits several problems belongs to the first. */
extern const gb_builtin *const gb_builtins[];
extern const size_t gb_builtin_count;
extern const gb_formats gb_builtin_formats;

/* Finds a problem by the name of one of its statements, and that statement unless it is NULL. */
const gb_builtin *gb_builtin_find(const char *name, const struct gb_statement **statement,
                                  gb_error *error);
/* With NULL, each file tells its own problem. */
gb_problem gb_builtin_problem(const gb_builtin *builtin);
/* Both in one, and `name` may be NULL too. */
bool gb_problem_named(const char *name, gb_problem *problem, gb_error *error);
