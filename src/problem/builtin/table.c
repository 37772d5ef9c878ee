#include "problem/builtin/table.h"

#include "base/numbers.h"
#include "problem/builtin/builtin.h"
#include "problem/builtin/cells.h"

#include <stdio.h>
#include <string.h>

/* To add a problem, add its line here. */
#define EACH_PROBLEM(X)                                                                            \
    X(gb_islands)                                                                                  \
    X(gb_bomberman)                                                                                \
    X(gb_whiten)

#define DECLARE(problem) extern const gb_builtin problem;
#define ADDRESS(problem) &(problem),

EACH_PROBLEM(DECLARE)
const gb_builtin *const gb_builtins[] = {EACH_PROBLEM(ADDRESS)};
const size_t gb_builtin_count = GB_COUNT(gb_builtins);

const gb_builtin *gb_builtin_find(const char *name, const gb_statement **statement,
                                  gb_error *error) {
    char known[256] = "";
    for (size_t i = 0; i < gb_builtin_count; i++)
        for (const gb_statement *each = gb_builtins[i]->statements; each->name; each++) {
            if (strcmp(name, each->name) == 0) {
                if (statement)
                    *statement = each;
                return gb_builtins[i];
            }
            size_t used = strlen(known);
            snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "", each->name);
        }
    gb_error_set(error, GB_ERROR_USAGE, 0, 0, "unknown problem '%s'; there are: %s", name, known);
    return NULL;
}

static const gb_format *format_at(size_t index) {
    return index < gb_builtin_count ? &gb_builtins[index]->format : NULL;
}

const gb_formats gb_builtin_formats = {format_at, NULL};

static bool look(const void *forced, gb_source *source, bool *is_case, gb_error *error) {
    (void)forced; /* a set holds the same cases under any --problem */
    gb_grid grid;
    return gb_look_at_case(source, gb_builtin_formats, &grid, is_case, error);
}

static bool read_case(gb_instance *instance, gb_source *source, gb_error *error) {
    gb_plane_case *planes = gb_planes_of(instance);
    gb_formats formats = {format_at, planes->forced ? &planes->forced->format : NULL};
    bool read = gb_read_case(source, planes->scratch.kernels, formats, &planes->grid,
                             &instance->title_lines, error);
    planes->builtin = NULL;
    for (size_t i = 0; i < gb_builtin_count; i++)
        if (planes->grid.format == format_at(i))
            planes->builtin = gb_builtins[i];
    instance->problem = planes->builtin ? planes->builtin->format.name : NULL;
    instance->many_answers = planes->builtin && planes->builtin->check;
    instance->rows = planes->grid.cells.rows;
    instance->cols = planes->grid.cells.cols;
    return read;
}

gb_problem gb_builtin_problem(const gb_builtin *builtin) {
    static const gb_problem_type type = {gb_planes_open,
                                         gb_planes_close,
                                         look,
                                         read_case,
                                         gb_planes_input_id,
                                         gb_planes_solve,
                                         gb_planes_write_input,
                                         gb_planes_write_answer,
                                         gb_judge_cells,
                                         gb_planes_answer_id,
                                         3};
    return (gb_problem){
        .type = &type, .definition = builtin, .name = builtin ? builtin->format.name : NULL};
}

bool gb_problem_named(const char *name, gb_problem *problem, gb_error *error) {
    const gb_builtin *found = name ? gb_builtin_find(name, NULL, error) : NULL;
    if (found || !name)
        *problem = gb_builtin_problem(found);
    return found || !name;
}
