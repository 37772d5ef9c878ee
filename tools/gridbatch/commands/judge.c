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

static void note_checks(const cli_arguments *arguments, const gb_program_plan *plan,
                        gb_checks *checks) {
    const gb_comparison *how = &plan->comparison;
    bool by_lines = how->mode == GB_COMPARE_LINES;
    checks->comparison = plan->checker.program                ? "checker"
                         : plan->problem && by_lines          ? "problem"
                         : how->mode == GB_COMPARE_EXACT      ? "exact"
                         : by_lines || how->tokens.same_lines ? "lines"
                                                              : "tokens";
    checks->checker = arguments->checker;
    checks->protocol = plan->checker.program ? plan->checker.protocol->name : NULL;
    checks->has_tolerance = arguments->tolerance >= 0;
    checks->tolerance = checks->has_tolerance ? arguments->tolerance : 0;
    checks->expected = arguments->expect ? 1U << plan->sought : 0;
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
    note_checks(arguments, plan, &session->run.checks);
    session->run.checks.programs = gb_programs_digest(solutions) + gb_programs_digest(&checkers);
    gb_programs_free(&checkers);
    return judged ? cli_session_finish(session, true) : cli_trouble(&error);
}

int cli_judge(const cli_arguments *arguments) {
    gb_program_plan plan = {0};
    gb_error error;
    if (!cli_forbid_without(arguments, "checker", "protocol", &error) ||
        !cli_forbid_with(arguments, "checker", "compare tolerance", &error) ||
        !choose_comparison(arguments, &plan.comparison, &error) ||
        !cli_check_one_source(arguments, &error))
        return cli_trouble(&error);
    gb_programs solutions = {0};
    cli_session session;
    int status = cli_session_open(&session, arguments, true, &error) &&
                         cli_find_solutions(arguments, &solutions, &error)
                     ? judge_set(&session, &solutions, &plan)
                     : cli_trouble(&error);
    cli_session_close(&session);
    gb_programs_free(&solutions);
    return status;
}
