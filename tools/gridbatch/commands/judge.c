#include "judge/build.h"
#include "judge/program_jobs.h"
#include "session.h"
#include "solutions.h"
#include "terminal/print.h"
#include "terminal/summary.h"

#include <string.h>

static bool choose_comparison(const cli_arguments *arguments, gb_comparison *comparison,
                              gb_error *error) {
    const char *name = arguments->compare ? arguments->compare : "";
    bool tolerant = arguments->tolerance >= 0, exact = strcmp(name, "exact") == 0;
    if (tolerant && exact)
        return gb_fail(error, GB_ERROR_USAGE, "--tolerance does not go with --compare exact");
    *comparison = (gb_comparison){
        .mode = exact ? GB_COMPARE_EXACT : GB_COMPARE_LINES,
        .tokens = {.same_lines = strcmp(name, "lines") == 0, .tolerance = arguments->tolerance}};
    if (tolerant || strcmp(name, "tokens") == 0)
        comparison->mode = GB_COMPARE_TOKENS;
    return true;
}

static bool build_checker(const cli_session *session, gb_programs *checkers, gb_checker *checker,
                          gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    if (!arguments->checker)
        return true;
    if (!(checker->protocol = gb_protocol_find(arguments->protocol, error)) ||
        !gb_programs_add_file(checkers, arguments->checker, error) ||
        !gb_programs_build(checkers, &gb_checker_limits, 1, session->loop.cancel, error))
        return false;
    checker->program = checkers->items;
    return cli_require_built(checker->program, error);
}

static bool gets_status(const gb_run *run, size_t solution, gb_status status) {
    size_t cases = run->record_count / run->solution_count;
    for (size_t i = 0; i < cases; i++)
        if (run->records[solution * cases + i].status == status)
            return true;
    return false;
}

/* The exit status under --expect. */
static int check_expectation(const gb_run *run, gb_status wanted, const cli_arguments *arguments) {
    FILE *stream = cli_results_stream(arguments);
    int status = CLI_EXIT_FINE;
    for (size_t i = 0; i < run->solution_count; i++) {
        bool met = gets_status(run, i, wanted);
        if (!met)
            status = CLI_EXIT_FAILED;
        else if (arguments->quiet)
            continue;
        cli_print_safely(stream,
                         met ? "%s gets %s, as expected" : "%s gets %s on no case, but should",
                         run->solutions[i].path, arguments->expect);
        fputc('\n', stream);
    }
    return status;
}

static int judge_set(cli_session *session, gb_programs *solutions, gb_program_plan *plan) {
    const cli_arguments *arguments = session->arguments;
    plan->set = session->set;
    plan->problem = session->problem;
    plan->solutions = solutions;
    plan->limits = cli_limits(arguments, session->problem ? session->statement : NULL);
    if (arguments->expect)
        gb_status_parse(arguments->expect, &plan->sought);
    gb_programs checkers = {0};
    gb_error error;
    bool judged = build_checker(session, &checkers, &plan->checker, &error) &&
                  gb_programs_build(solutions, &plan->limits, session->loop.threads,
                                    session->loop.cancel, &error) &&
                  gb_run_programs(plan, &session->loop, &session->run, &error);
    gb_programs_free(&checkers);
    if (!judged)
        return cli_trouble(&error);
    int status = cli_session_finish(session, true);
    /* An empty share proves nothing, and is no error. */
    return arguments->expect && status != CLI_EXIT_TROUBLE && session->set->count
               ? check_expectation(&session->run, plan->sought, arguments)
               : status;
}

int cli_judge(const cli_arguments *arguments) {
    gb_programs solutions = {0};
    gb_program_plan plan = {0};
    gb_error error;
    int status;
    if (cli_forbid_without(arguments, "checker", "protocol", &error) &&
        cli_forbid_with(arguments, "checker", "compare tolerance", &error) &&
        choose_comparison(arguments, &plan.comparison, &error) &&
        cli_find_solutions(arguments, &solutions, &error)) {
        cli_session session;
        status = cli_session_open(&session, arguments, true, &error)
                     ? judge_set(&session, &solutions, &plan)
                     : cli_trouble(&error);
        cli_session_close(&session);
    } else {
        status = cli_trouble(&error);
    }
    gb_programs_free(&solutions);
    return status;
}
