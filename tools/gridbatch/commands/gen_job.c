#include "commands/gen_job.h"

#include "base/random.h"
#include "base/text.h"
#include "output/case_pair.h"
#include "problem/builtin/table.h"

#include <inttypes.h>
#include <stdlib.h>

/* The index-th case of the contest set that the statement allows, or NULL past the last. */
static const gb_planned_case *contest_case(const gb_gen_plan *plan, size_t index) {
    for (const gb_planned_case *planned = plan->problem->generators->contest; planned->purpose;
         planned++)
        if (gb_statement_allows_parameter(plan->statement, planned->recipe.parameter) &&
            index-- == 0)
            return planned;
    return NULL;
}

static size_t count_cases(const gb_gen_plan *plan) {
    if (plan->recipe.kind)
        return plan->count;
    size_t count = 0;
    while (contest_case(plan, count))
        count++;
    return count;
}

/* The name holds all that decides the content, so different calls can share a directory. */
static void append_recipe_name(gb_buffer *name, const gb_gen_plan *plan, size_t index) {
    const gb_recipe *recipe = &plan->recipe;
    const gb_format *format = &plan->problem->format;
    gb_buffer_printf(name, "%s-%s-%" PRIu32 "x%" PRIu32, format->name, recipe->kind, recipe->rows,
                     recipe->cols);
    if (recipe->density >= 0)
        gb_buffer_printf(name, "-d%.10g", recipe->density);
    if (format->parameter_name)
        gb_buffer_printf(name, "-n%" PRIu64, recipe->parameter);
    gb_buffer_printf(name, "-s%" PRIu64 "-%03zu", recipe->seed, index + 1);
}

static const char *name_case(const gb_gen_plan *plan, size_t index, gb_buffer *name,
                             gb_arena *arena) {
    gb_buffer_clear(name);
    gb_buffer_printf(name, "%s%s", plan->directory, gb_has_suffix(plan->directory, "/") ? "" : "/");
    if (plan->recipe.kind)
        append_recipe_name(name, plan, index);
    else
        gb_buffer_printf(name, "%s-%02zu-%s", plan->statement->name, index + 1,
                         contest_case(plan, index)->purpose);
    return name->failed ? NULL : gb_arena_copy(arena, name->data, name->size);
}

bool gb_gen_add_cases(const gb_gen_plan *plan, gb_run *run, gb_error *error) {
    size_t count = count_cases(plan);
    run->records = calloc(count + 1, sizeof *run->records);
    if (!run->records)
        return gb_fail_memory(error);
    gb_buffer name = {0};
    bool fine = true;
    while (fine && run->record_count < count) {
        const char *stem = name_case(plan, run->record_count, &name, &run->arena);
        fine = stem ? plan->force || gb_case_pair_is_free(stem, error) : gb_fail_memory(error);
        run->records[run->record_count++] = (gb_record){.name = stem, .status = GB_STATUS_SKIPPED};
    }
    gb_buffer_free(&name);
    return fine;
}

/* Mixed first, so that the second case of one seed is not the first of the next. */
static uint64_t seed_of_case(uint64_t seed, size_t index) {
    gb_random random = {seed};
    return gb_random_next(&random) + index;
}

static void generate_case(void *context, void *state, size_t index, gb_record *record) {
    gb_worker *worker = state;
    const gb_gen_plan *plan = context;
    gb_plane_case *planes = gb_planes_of(worker->instance);
    gb_planned_case planned =
        plan->recipe.kind ? (gb_planned_case){.recipe = plan->recipe} : *contest_case(plan, index);
    const gb_case_pair pair = {&worker->sink, gb_input_content(worker->instance),
                               gb_answer_content(worker->instance)};
    gb_error error;
    if (!gb_generate_planned(plan->problem, &planned, seed_of_case(plan->recipe.seed, index),
                             planes->scratch.cancel, &planes->grid, &error) ||
        !gb_planes_solve(&planes->instance, &error))
        gb_record_fail(record, &error, record->name);
    else if (!gb_case_pair_write(&pair, record->name, plan->gzip, plan->force, &error))
        gb_record_fail(record, &error, NULL);
}

static void *open_worker(void *context, const gb_cancel *cancel, gb_error *error) {
    const gb_problem problem = gb_builtin_problem(((const gb_gen_plan *)context)->problem);
    return gb_worker_new(&problem, cancel, error);
}

gb_job gb_gen_job(gb_gen_plan *plan) {
    return (gb_job){plan, open_worker, gb_worker_free, generate_case, .set = NULL};
}
