#include "commands/stress_generated.h"

#include "base/clock.h"
#include "base/cpu.h"
#include "base/text.h"
#include "commands/commands.h"
#include "crash.h"
#include "io/contents.h"
#include "judge/build.h"
#include "judge/stress/generated.h"
#include "plugin.h"
#include "problems/table.h"
#include "signals.h"
#include "solutions.h"
#include "terminal/diff_view.h"
#include "terminal/print.h"
#include "terminal/style.h"

#include <inttypes.h>
#include <limits.h>

enum {
    MOST_SHOWN_BYTES = 600
};

bool cli_save_failure(const cli_arguments *arguments, const char *name, const gb_case_pair *pair,
                      const gb_case_pair *original, gb_error *error) {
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
    if (!gb_case_pair_write(pair, stem, false, arguments->force, error) ||
        (original && !gb_case_pair_write(original, beside, false, arguments->force, error)))
        return false;
    FILE *stream = cli_results_stream(arguments);
    cli_print_safely(stream, "Saved as %s.in and %s.ans", stem, stem);
    if (original)
        cli_print_safely(stream, ", and as it was found in %s.in", beside);
    fputc('\n', stream);
    return true;
}

static void print_failure(const cli_view *view, const gb_generated_result *result,
                          const gb_trial *trial) {
    cli_print_styled(view, CLI_BAD, "%s", gb_status_name(trial->record.status));
    if (result->rows[1])
        fprintf(view->stream, " on %" PRIu32 "x%" PRIu32 "\n", result->rows[1], result->cols[1]);
    else
        fprintf(view->stream, " on an input of %zu byte%s\n", trial->input.size,
                gb_plural(trial->input.size));
    cli_print_message(view->stream, "    ", gb_record_message(&trial->record), "");
    if (trial->record.diff)
        cli_print_diff(view->stream, trial->record.diff, view->color);
    else if (trial->input.size && trial->input.size <= MOST_SHOWN_BYTES)
        cli_print_message(view->stream, "    ", trial->input.data, "");
}

static void print_effort(const cli_view *view, const gb_trial_plan *plan,
                         const gb_generated_result *result, uint64_t elapsed_ns) {
    fprintf(view->stream, "%s %" PRIu64 " input%s", result->found ? "Found after" : "No failure in",
            result->tried, gb_plural(result->tried));
    if (result->rows[0])
        fprintf(view->stream, ", shrunk from %" PRIu32 "x%" PRIu32 " in %" PRIu64 " run%s",
                result->rows[0], result->cols[0], result->shrink_runs,
                gb_plural(result->shrink_runs));
    fprintf(view->stream, " (seed %" PRIu64 ", %s)\n",
            result->found ? result->original.seed : plan->seed, gb_duration(elapsed_ns).text);
    if (result->rows[0] && !result->minimal)
        fputs("Shrinking was cut short, so a smaller input may fail too\n", view->stream);
}

static int present(const cli_arguments *arguments, const gb_trial_plan *plan,
                   const gb_generated_result *result, uint64_t elapsed_ns) {
    const cli_view view = cli_view_of(arguments);
    const gb_trial *original = &result->original,
                   *shown = result->smallest.input.size ? &result->smallest : original;
    if (result->found && original->culprit) {
        cli_warn("%s failed with seed %" PRIu64 ":", original->culprit, original->seed);
        cli_print_message(stderr, "    ", gb_record_message(&original->record), "");
        return CLI_EXIT_TROUBLE;
    }
    if (result->ignores_seed)
        cli_warn("warning: the generator gave the same input for every seed, which is its first "
                 "argument");
    if (result->found)
        print_failure(&view, result, shown);
    if (!view.quiet)
        print_effort(&view, plan, result, elapsed_ns);
    if (!result->found)
        return CLI_EXIT_FINE;
    if (shown != original && !plan->validator && !plan->statement)
        fputs("Without --validator, the small case may break the statement's promises\n",
              view.stream);
    gb_sink sink = {0};
    gb_error error;
    const gb_case_pair pairs[] = {
        {&sink, gb_buffer_content(&shown->input), gb_buffer_content(&shown->answer)},
        {&sink, gb_buffer_content(&original->input), gb_buffer_content(&original->answer)}};
    bool saved = cli_save_failure(arguments, plan->statement ? plan->pipeline.problem.name : "case",
                                  pairs, shown != original ? &pairs[1] : NULL, &error);
    gb_sink_free(&sink);
    return saved ? CLI_EXIT_FAILED : cli_trouble(&error);
}

static bool build_tool(const cli_arguments *arguments, const char *path, gb_programs *list,
                       const gb_program **program, gb_error *error) {
    list->interpreters = arguments->languages;
    return !path || (gb_programs_add_file(list, path, error) &&
                     gb_programs_build(list, &gb_checker_limits, 1, cli_interrupts(), error) &&
                     cli_require_built(*program = list->items, error));
}

static bool choose_problem(const cli_arguments *arguments, gb_trial_plan *plan, gb_error *error) {
    const char *name = arguments->operands.count ? arguments->operands.items[0] : NULL;
    if ((name != NULL) + (arguments->plugin != NULL) + (arguments->reference != NULL) > 1)
        return gb_fail(error, GB_ERROR_USAGE,
                       "only one of PROBLEM, --plugin and --reference can give the answers");
    if (!name && !arguments->plugin && !arguments->reference && !arguments->checker)
        return gb_fail(error, GB_ERROR_USAGE,
                       "--generator needs --reference, --checker, --plugin or a PROBLEM");
    plan->pipeline = (gb_pipeline){.inputs_are_bytes = !name && !arguments->plugin,
                                   .comparison = cli_comparison(arguments),
                                   .verify = true};
    return name ? gb_builtin_find(name, &plan->statement, error) &&
                      gb_problem_named(name, &plan->pipeline.problem, error)
                : cli_choose_problem(arguments, &plan->pipeline.problem, error);
}

int cli_stress_generated(const cli_arguments *arguments, uint64_t seed, uint64_t search_ns) {
    gb_error error;
    gb_programs solution = {0}, checker = {0}, generator = {0}, reference = {0}, validator = {0};
    gb_trial_plan plan = {.solution.solutions = &solution,
                          .seed = seed,
                          .search_ns = search_ns,
                          .cancel = cli_interrupts(),
                          .threads =
                              arguments->jobs ? (unsigned)arguments->jobs : gb_default_threads()};
    bool done = cli_check_comparison(arguments, &error) && choose_problem(arguments, &plan, &error);
    plan.solution.limits = cli_limits(arguments, plan.statement);
    done = done && cli_find_solution(arguments, &solution, &error) &&
           gb_programs_build(&solution, &plan.solution.limits, 1, plan.cancel, &error) &&
           cli_require_built(solution.items, &error) &&
           cli_build_checker(arguments, &checker, &plan.solution.checker, &error) &&
           build_tool(arguments, arguments->generator, &generator, &plan.generator, &error) &&
           build_tool(arguments, arguments->reference, &reference, &plan.reference, &error) &&
           build_tool(arguments, arguments->validator, &validator, &plan.validator, &error);
    uint64_t began = gb_now_ns();
    gb_generated_result result = {0};
    cli_note_case("generated input");
    done = done && gb_stress_generated(&plan, &result, &error);
    cli_note_case(NULL);
    int status =
        done ? present(arguments, &plan, &result, gb_now_ns() - began) : cli_trouble(&error);
    gb_trial_free(&result.original);
    gb_trial_free(&result.smallest);
    gb_programs_free(&validator);
    gb_programs_free(&reference);
    gb_programs_free(&generator);
    gb_programs_free(&checker);
    gb_programs_free(&solution);
    return status;
}
