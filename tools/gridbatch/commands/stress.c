#include "judge/stress/stress.h"
#include "base/clock.h"
#include "base/cpu.h"
#include "base/text.h"
#include "commands/commands.h"
#include "io/contents.h"
#include "judge/program.h"
#include "output/case_pair.h"
#include "plugin.h"
#include "problem/builtin/table.h"
#include "signals.h"
#include "solutions.h"
#include "terminal/print.h"
#include "terminal/views.h"

#include <inttypes.h>
#include <limits.h>

enum {
    DEFAULT_SECONDS = 10
};

static bool write_case(const gb_trial *trial, const char *stem, bool replace, gb_error *error) {
    const gb_case_pair pair = {.input = gb_buffer_content(&trial->input),
                               .answer = gb_buffer_content(&trial->answer)};
    return gb_case_pair_write(&pair, stem, false, replace, error);
}

/* As NAME-1, or under the next free number. */
static bool save(const cli_arguments *arguments, const char *name, const gb_stress_result *result,
                 gb_error *error) {
    const gb_trial *smallest = gb_smallest_failure(result), *original = &result->original;
    const char *directory = arguments->output ? arguments->output : "gridbatch-stress";
    char stem[2 * PATH_MAX], beside[3 * PATH_MAX];
    for (unsigned number = 1;; number++) {
        snprintf(stem, sizeof stem, "%s%s%s-%u", directory,
                 gb_has_suffix(directory, "/") ? "" : "/", name, number);
        snprintf(beside, sizeof beside, "%s-original", stem);
        if (arguments->force ||
            (gb_case_pair_is_free(stem, error) && gb_case_pair_is_free(beside, error)) ||
            error->kind != GB_ERROR_USAGE)
            break;
    }
    /* Under --force, an earlier failure's original must not stay beside this one. */
    if (!arguments->generator || (smallest == original && gb_case_pair_is_free(beside, error)))
        original = NULL;
    if (!write_case(smallest, stem, arguments->force, error) ||
        (original && !write_case(original, beside, arguments->force, error)))
        return false;
    FILE *stream = cli_results_stream(arguments);
    cli_print_safely(stream, "Saved as %s.in and %s.ans", stem, stem);
    if (original)
        cli_print_safely(stream, ", and as it was found in %s.in", beside);
    fputc('\n', stream);
    return true;
}

static int conclude(const cli_arguments *arguments, const gb_stress_plan *plan,
                    const gb_stress_result *result, uint64_t elapsed_ns) {
    const gb_trial *original = &result->original;
    if (result->seeding != GB_SEEDING_FINE)
        cli_warn("warning: the generator ignores the seed in its first argument: it gave %s",
                 result->seeding == GB_SEEDING_CONSTANT ? "the same input for different seeds"
                                                        : "different inputs for the same seed");
    if (original->culprit) {
        cli_warn("%s failed with seed %" PRIu64 ":", original->culprit, original->seed);
        cli_print_message(stderr, "    ", gb_record_message(&original->record), "");
        return CLI_EXIT_TROUBLE;
    }
    const cli_view view = cli_view_of(arguments);
    cli_print_stress(&view, plan, result, elapsed_ns);
    if (original->record.status == GB_STATUS_OK)
        return CLI_EXIT_FINE;
    gb_error error;
    return save(arguments, plan->builtin ? plan->builtin->format.name : "case", result, &error)
               ? CLI_EXIT_FAILED
               : cli_trouble(&error);
}

static bool build_tool(const cli_arguments *arguments, const char *path, gb_programs *list,
                       const gb_program **program, gb_error *error) {
    list->interpreters = arguments->languages;
    list->is_jury = true;
    return !path || (gb_programs_add_file(list, path, error) &&
                     gb_programs_build(list, &gb_checker_limits, 1, cli_interrupts(), error) &&
                     cli_require_built(*program = list->items, error));
}

static bool choose_problem(const cli_arguments *arguments, gb_stress_plan *plan, gb_error *error) {
    const char *name = arguments->operands.count ? arguments->operands.items[0] : NULL;
    if (!cli_forbid_without(arguments, "generator", "reference validator plugin", error))
        return false;
    if (!name && !arguments->generator)
        return gb_fail(error, GB_ERROR_USAGE, "stress needs PROBLEM or --generator FILE");
    if ((name != NULL) + (arguments->plugin != NULL) + (arguments->reference != NULL) > 1)
        return gb_fail(error, GB_ERROR_USAGE,
                       "only one of PROBLEM, --plugin and --reference can give the answers");
    if (!name && !arguments->plugin && !arguments->reference && !arguments->checker)
        return gb_fail(error, GB_ERROR_USAGE,
                       "--generator needs --reference, --checker, --plugin or a PROBLEM");
    plan->solution.inputs_are_bytes = !name && !arguments->plugin;
    plan->pipeline = (gb_pipeline){.comparison = cli_comparison(arguments), .verify = true};
    return name ? (plan->builtin = gb_builtin_find(name, &plan->statement, error)) &&
                      gb_problem_named(name, &plan->pipeline.problem, error)
                : cli_choose_problem(arguments, &plan->pipeline.problem, error);
}

int cli_stress(const cli_arguments *arguments) {
    gb_error error;
    gb_sandbox sandbox = {0};
    const gb_programs none = {.sandbox = &sandbox};
    gb_programs solution = none, checker = none, generator = none, reference = none,
                validator = none;
    gb_stress_plan plan = {
        .solution.solutions = &solution,
        .seed = cli_given(arguments, "seed") ? arguments->seed : 1,
        .search_ns =
            (uint64_t)((arguments->seconds > 0 ? arguments->seconds : DEFAULT_SECONDS) * 1e9),
        .threads = arguments->jobs        ? (unsigned)arguments->jobs
                   : arguments->generator ? gb_default_threads()
                                          : 1,
        .cancel = cli_catch_interrupts(),
        .on_failure = arguments->verbose ? cli_print_stress_step : NULL};
    bool done = cli_check_comparison(arguments, &error) && cli_check_languages(arguments, &error) &&
                choose_problem(arguments, &plan, &error);
    plan.solution.limits = cli_limits(arguments, plan.statement);
    done = done && cli_find_solution(arguments, &solution, &error) &&
           cli_settle_sandbox(arguments, NULL, &solution, &error) &&
           gb_programs_build(&solution, &plan.solution.limits, 1, plan.cancel, &error) &&
           cli_require_built(solution.items, &error) &&
           cli_build_checker(arguments, &checker, &plan.solution.checker, &error) &&
           build_tool(arguments, arguments->generator, &generator, &plan.generator, &error) &&
           build_tool(arguments, arguments->reference, &reference, &plan.reference, &error) &&
           build_tool(arguments, arguments->validator, &validator, &plan.validator, &error);
    uint64_t began = gb_now_ns();
    gb_stress_result result = {0};
    done = done && gb_stress(&plan, &result, &error);
    int status =
        done ? conclude(arguments, &plan, &result, gb_now_ns() - began) : cli_trouble(&error);
    gb_trial_free(&result.original);
    gb_trial_free(&result.shrunk);
    gb_programs_free(&validator);
    gb_programs_free(&reference);
    gb_programs_free(&generator);
    gb_programs_free(&checker);
    gb_programs_free(&solution);
    gb_sandbox_free(&sandbox);
    return status;
}
