#include "base/directory.h"
#include "base/numbers.h"
#include "commands/commands.h"
#include "commands/gen_job.h"
#include "problem/builtin/canvas.h"
#include "problem/builtin/table.h"
#include "signals.h"
#include "terminal/print.h"
#include "terminal/progress.h"

#include <string.h>

/* A side beyond 32 bits becomes one that is merely too large. */
static bool parse_side(const char *text, size_t length, uint32_t *side) {
    char digits[32];
    uint64_t value;
    if (length >= sizeof digits)
        return false;
    memcpy(digits, text, length);
    digits[length] = '\0';
    if (!gb_parse_number(digits, &value))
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

static bool plan_kind(const cli_arguments *arguments, gb_gen_plan *plan, gb_error *error) {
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

static bool make_plan(const cli_arguments *arguments, gb_gen_plan *plan, gb_error *error) {
    *plan = (gb_gen_plan){.recipe = {.seed = cli_given(arguments, "seed") ? arguments->seed : 1},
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

static bool generate(const cli_arguments *arguments, gb_gen_plan *plan, gb_run *run,
                     gb_error *error) {
    if (!gb_run_begin(run, "gen", (unsigned)arguments->jobs, error) ||
        !gb_gen_add_cases(plan, run, error) || !gb_make_directory(plan->directory, error))
        return false;
    cli_progress bar;
    cli_progress_begin(&bar, arguments->quiet);
    /* What stops one case, such as a full disk, would stop the others too. */
    gb_loop_options loop = {.threads = run->machine.threads,
                            .fail_fast = true,
                            .cancel = cli_catch_interrupts(),
                            .on_progress = cli_progress_update,
                            .progress_context = &bar};
    gb_job job = gb_gen_job(plan);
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
            cli_print_safely(stdout, "%s.in%s", record->name, arguments->gzip ? ".gz" : "");
            putchar('\n');
        }
    }
    bool complete = written == run->record_count;
    if (!arguments->quiet) {
        printf("Wrote %zu", written);
        if (!complete)
            printf(" of %zu", run->record_count);
        cli_print_safely(stdout, " case%s to %s", run->record_count == 1 ? "" : "s",
                         arguments->output);
        putchar('\n');
    }
    return complete ? CLI_EXIT_FINE : CLI_EXIT_TROUBLE;
}

int cli_gen(const cli_arguments *arguments) {
    gb_gen_plan plan;
    gb_run run = {0};
    gb_error error;
    int status = make_plan(arguments, &plan, &error) && generate(arguments, &plan, &run, &error)
                     ? print_outcome(arguments, &run)
                     : cli_trouble(&error);
    gb_run_free(&run);
    return status;
}
