#include "judge/stress/stress.h"
#include "base/clock.h"
#include "commands/commands.h"
#include "commands/stress_generated.h"
#include "judge/build.h"
#include "problems/table.h"
#include "signals.h"
#include "solutions.h"
#include "terminal/diff_view.h"
#include "terminal/print.h"
#include "terminal/style.h"

#include <inttypes.h>

enum {
    DEFAULT_SECONDS = 10
};

static void print_size(FILE *stream, const gb_grid *grid) {
    fprintf(stream, "%" PRIu32 "x%" PRIu32, grid->cells.rows, grid->cells.cols);
    if (grid->format->parameter_name)
        fprintf(stream, ", %s = %" PRIu64, grid->format->parameter_name, grid->parameter);
}

static void print_step(void *context, const gb_grid *grid, gb_status status) {
    (void)context;
    fprintf(stderr, "%s on ", gb_status_name(status));
    print_size(stderr, grid);
    fprintf(stderr, ", %" PRIu64 " set\n", gb_plane_count(&grid->cells));
}

static void print_failure(const cli_view *view, const gb_grid *grid, const gb_record *failure) {
    cli_print_styled(view, CLI_BAD, "%s", gb_status_name(failure->status));
    fputs(" on ", view->stream);
    print_size(view->stream, grid);
    fputc('\n', view->stream);
    cli_print_message(view->stream, "    ", gb_record_message(failure), "");
    if (failure->diff)
        cli_print_diff(view->stream, failure->diff, view->color);
}

static void print_effort(const cli_view *view, const gb_stress_plan *plan,
                         const gb_stress_result *result, uint64_t elapsed_ns) {
    bool found = result->failure.status != GB_STATUS_OK;
    fprintf(view->stream, "%s %" PRIu64 " input%s", found ? "Found after" : "No failure in",
            result->tried, gb_plural(result->tried));
    if (found)
        fprintf(view->stream, ", shrunk from %" PRIu32 "x%" PRIu32 " in %" PRIu64 " run%s",
                result->first_rows, result->first_cols, result->shrink_runs,
                gb_plural(result->shrink_runs));
    else
        fprintf(view->stream, " of up to %" PRIu32 "x%" PRIu32, result->largest_rows,
                result->largest_cols);
    fprintf(view->stream, " (seed %" PRIu64 ", %s)\n", plan->seed, gb_duration(elapsed_ns).text);
    if (found && !result->minimal)
        fputs("Shrinking was cut short, so a smaller input may fail too\n", view->stream);
    if (result->flaky)
        fputs("The program passed a second run on this input, so it fails only sometimes\n",
              view->stream);
}

static int search_and_save(const cli_arguments *arguments, const gb_stress_plan *plan) {
    gb_error error;
    const gb_problem problem = gb_builtin_problem(plan->problem);
    gb_worker *worker = gb_program_worker_new(&problem, plan->cancel, &error);
    if (!worker)
        return cli_trouble(&error);
    const cli_view view = cli_view_of(arguments);
    uint64_t began = gb_now_ns();
    gb_stress_result result;
    bool done = gb_stress(plan, worker, &result, &error);
    bool found = done && result.failure.status != GB_STATUS_OK;
    if (found)
        print_failure(&view, &gb_planes_of(worker->instance)->grid, &result.failure);
    if (done && !view.quiet)
        print_effort(&view, plan, &result, gb_now_ns() - began);
    done = done && (!found || cli_save_failure(arguments, plan->problem->format.name,
                                               (gb_case_pair[]){gb_pair_of(worker)}, NULL, &error));
    gb_record_reset(&result.failure);
    gb_program_worker_free(worker);
    return !done ? cli_trouble(&error) : found ? CLI_EXIT_FAILED : CLI_EXIT_FINE;
}

int cli_stress(const cli_arguments *arguments) {
    gb_error error;
    gb_stress_plan plan = {
        .seed = cli_given(arguments, "seed") ? arguments->seed : 1,
        .search_ns =
            (uint64_t)((arguments->seconds > 0 ? arguments->seconds : DEFAULT_SECONDS) * 1e9),
        .cancel = cli_catch_interrupts(),
        .on_failure = arguments->verbose ? print_step : NULL};
    if (arguments->generator)
        return cli_stress_generated(arguments, plan.seed, plan.search_ns);
    if (!cli_forbid_without(arguments, "generator",
                            "reference validator checker protocol plugin compare tolerance jobs",
                            &error) ||
        !(arguments->operands.count ||
          gb_fail(&error, GB_ERROR_USAGE, "stress needs PROBLEM or --generator FILE")))
        return cli_trouble(&error);
    plan.problem = gb_builtin_find(arguments->operands.items[0], &plan.statement, &error);
    if (!plan.problem)
        return cli_trouble(&error);
    plan.limits = cli_limits(arguments, plan.statement);
    gb_programs solution = {0};
    bool ready = cli_find_solution(arguments, &solution, &error) &&
                 gb_programs_build(&solution, &plan.limits, 1, plan.cancel, &error) &&
                 cli_require_built(solution.items, &error);
    plan.program = solution.items;
    int status = ready ? search_and_save(arguments, &plan) : cli_trouble(&error);
    gb_programs_free(&solution);
    return status;
}
