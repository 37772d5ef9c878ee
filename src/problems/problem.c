#include "problems/problem.h"

#include "base/numbers.h"
#include "problems/statement.h"

#include <stdio.h>
#include <string.h>

/* To add a problem, add its line here. */
#define EACH_PROBLEM(X)                                                                            \
    X(gb_islands)                                                                                  \
    X(gb_bomberman)                                                                                \
    X(gb_whiten)

#define DECLARE(problem) extern const gb_problem problem;
#define ADDRESS(problem) &(problem),

EACH_PROBLEM(DECLARE)
const gb_problem *const gb_problems[] = {EACH_PROBLEM(ADDRESS)};
const size_t gb_problem_count = GB_COUNT(gb_problems);

const gb_problem *gb_problem_find(const char *name, const gb_statement **statement,
                                  gb_error *error) {
    char known[256] = "";
    for (size_t i = 0; i < gb_problem_count; i++)
        for (const gb_statement *each = gb_problems[i]->statements; each->name; each++) {
            if (strcmp(name, each->name) == 0) {
                if (statement)
                    *statement = each;
                return gb_problems[i];
            }
            size_t used = strlen(known);
            snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "", each->name);
        }
    gb_error_set(error, GB_ERROR_USAGE, 0, 0, "unknown problem '%s'; there are: %s", name, known);
    return NULL;
}
