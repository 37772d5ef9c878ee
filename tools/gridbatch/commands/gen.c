#include "base/directory.h"
#include "base/numbers.h"
#include "base/random.h"
#include "base/text.h"
#include "batch/loop.h"
#include "commands/commands.h"
#include "output/case_pair.h"
#include "problem/builtin/builtin.h"
#include "problem/builtin/generator.h"
#include "problem/builtin/table.h"
#include "signals.h"
#include "terminal/print.h"
#include "terminal/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct gen_plan {
    const gb_builtin *problem;
    const gb_statement *statement;
    gb_recipe recipe; /* with a NULL kind, only its seed counts: the statement's contest set */
    size_t count;     /* of cases, with a kind */
    const char *directory;
    bool gzip, force;
} gen_plan;

/* The index-th case of the contest set that the statement allows, or NULL past the last. */
static const gb_planned_case *contest_case(const gen_plan *plan, size_t index) {
    for (const gb_planned_case *planned = plan->problem->generators->contest; planned->purpose;
         planned++)
        if (gb_statement_allows_parameter(plan->statement, planned->recipe.parameter) &&
            index-- == 0)
            return planned;
    return NULL;
}

static size_t count_cases(const gen_plan *plan) {
    if (plan->recipe.kind)
        return plan->count;
    size_t count = 0;
    while (contest_case(plan, count))
        count++;
    return count;
}

/* The name holds all that decides the content, so different calls can share a directory. */
static void append_recipe_name(gb_buffer *name, const gen_plan *plan, size_t index) {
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

static const char *name_case(const gen_plan *plan, size_t index, gb_arena *arena) {
    gb_buffer name = {0};
    gb_buffer_printf(&name, "%s%s", plan->directory,
                     gb_has_suffix(plan->directory, "/") ? "" : "/");
    if (plan->recipe.kind)
        append_recipe_name(&name, plan, index);
    else
        gb_buffer_printf(&name, "%s-%02zu-%s", plan->statement->name, index + 1,
                         contest_case(plan, index)->purpose);
    return gb_arena_take(arena, &name);
}

/* Gives the run a record for each case, named by the path of its files without their ending.
 * Without `force`, a usage error if any of those files exists. */
static bool add_cases(const gen_plan *plan, gb_run *run, gb_error *error) {
    size_t count = count_cases(plan);
    run->records = gb_allocate(count + 1, sizeof *run->records, error);
    bool fine = run->records;
    while (fine && run->record_count < count) {
        const char *stem = name_case(plan, run->record_count, &run->arena);
        fine = stem ? plan->force || gb_case_pair_is_free(stem, error) : gb_fail_memory(error);
        run->records[run->record_count++] = (gb_record){.name = stem, .status = GB_STATUS_SKIPPED};
    }
    return fine;
}

/* Mixed first, so that the second case of one seed is not the first of the next. */
static uint64_t seed_of_case(uint64_t seed, size_t index) {
    gb_random random = {seed};
    return gb_random_next(&random) + index;
}

static void generate_case(void *context, void *state, size_t index, gb_record *record) {
    gb_worker *worker = state;
    const gen_plan *plan = context;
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
    const gb_problem problem = gb_builtin_problem(((const gen_plan *)context)->problem);
    return gb_worker_new(&problem, cancel, error);
}

/* A side beyond 32 bits becomes one that is merely too large. */
static bool parse_side(const char *text, size_t length, uint32_t *side) {
    uint64_t value;
    if (!gb_parse_digits(text, length, &value))
        return false;
    *side = (uint32_t)GB_MIN(value, UINT32_MAX);
    return true;
}

static bool parse_size(const char *text, gb_recipe *recipe, gb_error *error) {
    const char *cross = strpbrk(text, "xX");
    if (cross && parse_side(text, (size_t)(cross - text), &recipe->rows) &&
        parse_side(cross + 1, strlen(cross + 1), &recipe->cols))
        return true;
    return gb_fail(error, GB_ERROR_USAGE, "--size takes rows and columns, as in 20x30, not '%s'",
                   text);
}

static bool plan_kind(const cli_arguments *arguments, gen_plan *plan, gb_error *error) {
    const gb_builtin *problem = plan->problem;
    const gb_kind *kind = gb_kind_find(problem, arguments->kind, error);
    if (!kind)
        return false;
    bool has_density = kind->default_density > 0, has_steps = cli_given(arguments, "steps");
    if (arguments->density >= 0 && !has_density)
        return gb_fail(error, GB_ERROR_USAGE, "the kind '%s' takes no --density", kind->name);
    if (has_steps && !problem->format.parameter_name)
        return gb_fail(error, GB_ERROR_USAGE, "%s takes no --steps", problem->format.name);
    gb_recipe *recipe = &plan->recipe;
    recipe->kind = kind->name;
    recipe->rows = recipe->cols = plan->statement->max_side;
    recipe->density =
        has_density && arguments->density < 0 ? kind->default_density : arguments->density;
    recipe->parameter = has_steps ? arguments->steps : problem->generators->default_parameter;
    plan->count = arguments->count ? (size_t)arguments->count : 1;
    return (!arguments->size || parse_size(arguments->size, recipe, error)) &&
           gb_recipe_check(problem, recipe, error);
}

static bool make_plan(const cli_arguments *arguments, gen_plan *plan, gb_error *error) {
    *plan = (gen_plan){.recipe = {.seed = cli_given(arguments, "seed") ? arguments->seed : 1},
                       .directory = arguments->output,
                       .gzip = arguments->gzip,
                       .force = arguments->force};
    plan->problem = gb_builtin_find(arguments->operands.items[0], &plan->statement, error);
    if (!plan->problem)
        return false;
    if (!plan->directory || !*plan->directory)
        return gb_fail(error, GB_ERROR_USAGE, "gen needs a directory to write to: -o DIR");
    return arguments->kind
               ? plan_kind(arguments, plan, error)
               : cli_forbid_without(arguments, "kind", "size count density steps", error);
}

static bool generate(const cli_arguments *arguments, gen_plan *plan, gb_run *run, gb_error *error) {
    if (!gb_run_begin(run, "gen", (unsigned)arguments->jobs, error) ||
        !add_cases(plan, run, error) || !gb_make_directory(plan->directory, false, error))
        return false;
    cli_progress bar;
    cli_progress_begin(&bar, arguments->quiet);
    /* What stops one case, such as a full disk, would stop the others too. */
    gb_loop_options loop = {.threads = run->machine.threads,
                            .fail_fast = true,
                            .cancel = cli_catch_interrupts(),
                            .on_progress = cli_progress_update,
                            .progress_context = &bar};
    gb_job job = {.context = plan,
                  .open_worker = open_worker,
                  .close_worker = gb_worker_free,
                  .run = generate_case};
    bool started = gb_loop_run(&job, &loop, run, error);
    cli_progress_end(&bar);
    return started;
}

static int print_outcome(const cli_arguments *arguments, const gb_run *run) {
    size_t written = 0;
    for (size_t i = 0; i < run->record_count; i++) {
        const gb_record *record = &run->records[i];
        written += record->status == GB_STATUS_OK;
        if (gb_status_failed(record->status)) {
            cli_warn("%s", gb_record_message(record));
        } else if (record->status == GB_STATUS_OK && arguments->verbose) {
            cli_print_line(stdout, "%s.in%s", record->name, arguments->gzip ? ".gz" : "");
        }
    }
    bool complete = written == run->record_count;
    if (!arguments->quiet) {
        printf("Wrote %zu", written);
        if (!complete)
            printf(" of %zu", run->record_count);
        cli_print_line(stdout, " case%s to %s", run->record_count == 1 ? "" : "s",
                       arguments->output);
    }
    return complete ? CLI_EXIT_FINE : CLI_EXIT_TROUBLE;
}

int cli_gen(const cli_arguments *arguments) {
    gen_plan plan;
    gb_run run = {0};
    gb_error error;
    int status = make_plan(arguments, &plan, &error) && generate(arguments, &plan, &run, &error)
                     ? print_outcome(arguments, &run)
                     : cli_trouble(&error);
    gb_run_free(&run);
    return status;
}
