#include "problem/builtin/table.h"

#include "base/numbers.h"
#include "grid/writer.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Fails if GRIDBATCH_KERNEL names a kernel that this CPU lacks. */
static gb_instance *planes_open(const void *forced, const gb_cancel *cancel, gb_error *error) {
    const gb_kernels *kernels = gb_kernels_choose(error);
    gb_plane_case *planes = kernels ? gb_allocate(1, sizeof *planes, error) : NULL;
    if (planes)
        *planes = (gb_plane_case){
            .forced = forced, .builtin = forced, .scratch = {.kernels = kernels, .cancel = cancel}};
    return (gb_instance *)planes;
}

static void planes_close(gb_instance *instance) {
    gb_plane_case *planes = gb_planes_of(instance);
    gb_plane_free(&planes->grid.cells);
    gb_answer_free(&planes->answer);
    gb_answer_free(&planes->candidate);
    gb_plane_free(&planes->faults);
    for (size_t i = 0; i < GB_COUNT(planes->scratch.planes); i++)
        gb_plane_free(&planes->scratch.planes[i]);
    for (size_t i = 0; i < GB_COUNT(planes->scratch.buffers); i++)
        gb_buffer_free(&planes->scratch.buffers[i]);
    free(planes);
}

static uint64_t planes_input_id(const gb_instance *instance) {
    return gb_grid_id(&((const gb_plane_case *)instance)->grid);
}

bool gb_planes_solve(gb_instance *instance, gb_error *error) {
    gb_plane_case *planes = gb_planes_of(instance);
    gb_answer *answer = &planes->answer;
    assert(gb_plane_is_sound(&planes->grid.cells));
    answer->has_high = false;
    if (!planes->builtin->solve(&planes->grid, answer, &planes->scratch, error))
        return false;
    assert(answer->low.rows == planes->grid.cells.rows &&
           answer->low.cols == planes->grid.cells.cols);
    assert(gb_plane_is_sound(&answer->low) &&
           (!answer->has_high || gb_plane_is_sound(&answer->high)));
    return true;
}

static bool planes_write_input(gb_sink *sink, const void *instance, gb_error *error) {
    (void)error;
    const gb_plane_case *planes = instance;
    gb_write_case(sink, planes->scratch.kernels, &planes->grid);
    return true;
}

static bool planes_write_answer(gb_sink *sink, const void *instance, gb_error *error) {
    (void)error;
    const gb_plane_case *planes = instance;
    gb_write_answer(sink, planes->scratch.kernels, planes->grid.format, &planes->answer);
    return true;
}

/* The bits are an eighth of the text. */
static bool planes_answer_id(gb_instance *instance, gb_source *source, uint64_t *id) {
    gb_plane_case *planes = gb_planes_of(instance);
    gb_flaw flaw;
    gb_error error;
    if (source && (!gb_read_answer(source, planes->scratch.kernels, &planes->grid,
                                   &planes->candidate, &flaw, &error) ||
                   flaw.found || flaw.untidy))
        return false;
    *id = gb_answer_id(source ? &planes->candidate : &planes->answer);
    return true;
}

static void note_violation(void *allowed, uint32_t row, uint32_t col, const char *cause) {
    (void)row, (void)col, (void)cause;
    *(bool *)allowed = false;
}

bool gb_statement_allows(const gb_statement *statement, const gb_grid *grid) {
    bool allowed = gb_statement_allows_side(statement, grid->cells.rows) &&
                   gb_statement_allows_side(statement, grid->cells.cols) &&
                   (!grid->format->parameter_name ||
                    gb_statement_allows_parameter(statement, grid->parameter));
    if (allowed && statement->check_cells)
        statement->check_cells(grid, note_violation, &allowed);
    return allowed;
}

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
    static const gb_problem_type type = {.open = planes_open,
                                         .close = planes_close,
                                         .look = look,
                                         .read = read_case,
                                         .input_id = planes_input_id,
                                         .solve = gb_planes_solve,
                                         .write_input = planes_write_input,
                                         .write_answer = planes_write_answer,
                                         .judge = gb_judge_cells,
                                         .answer_id = planes_answer_id,
                                         .memory_per_byte = 3};
    return (gb_problem){
        .type = &type, .definition = builtin, .name = builtin ? builtin->format.name : NULL};
}

bool gb_problem_named(const char *name, gb_problem *problem, gb_error *error) {
    const gb_builtin *found = name ? gb_builtin_find(name, NULL, error) : NULL;
    if (found || !name)
        *problem = gb_builtin_problem(found);
    return found || !name;
}
