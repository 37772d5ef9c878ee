/* `run`, `verify` and `judge`, which are settings of one pipeline. */
#include "commands/commands.h"
#include "crew/crew.h"
#include "judge/program.h"
#include "judge/program_jobs.h"
#include "judge/reach.h"
#include "judge_package.h"
#include "session.h"
#include "solutions.h"
#include "terminal/print.h"

#include <errno.h>
#include <sys/stat.h>

static void note_checks(cli_session *session, const gb_program_plan *plan, const char *package,
                        uint64_t programs) {
    const char *named = session->arguments->checker;
    gb_checks *checks = &session->driver.run.checks;
    checks->package = package;
    checks->checker = named || !plan->checker.program ? named : session->package.checker;
    checks->protocol = plan->checker.program ? plan->checker.protocol->name : NULL;
    checks->programs = programs;
}

static bool run_plugin(cli_session *session, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_driver *driver = &session->driver;
    driver->pipeline.comparison = cli_comparison(arguments);
    bool in_package;
    if (!cli_find_comparison(session, &in_package, error))
        return false;
    if (!in_package && !arguments->checker && !driver->pipeline.comparison.asked_for)
        return gb_driver_solve(driver, error);
    gb_sandbox sandbox = {0};
    gb_programs checkers = {.sandbox = &sandbox};
    gb_program_plan plan = {0};
    const char *taken = NULL;
    uint64_t plugins = driver->run.checks.programs;
    bool ran = (!in_package || cli_take_comparison(session, &plan, &checkers, error)) &&
               (!(arguments->checker || checkers.count) ||
                cli_settle_sandbox(arguments, driver, &checkers, error)) &&
               cli_build_checker(arguments, &checkers, &plan.checker, error) &&
               (!in_package || (taken = cli_describe_comparison(session, &plan, error)));
    if (taken && !arguments->quiet)
        cli_warn("%s", taken);
    ran = ran && gb_run_plugin(&plan, driver, error);
    note_checks(session, &plan, taken, plugins + gb_programs_digest(&checkers));
    driver->run.checks.sandbox = checkers.count ? gb_sandbox_describe(&sandbox) : NULL;
    gb_programs_free(&checkers);
    gb_sandbox_free(&sandbox);
    return ran;
}

static bool solve_cases(cli_session *session, void *unused, gb_error *error) {
    (void)unused;
    const char *outputs = session->arguments->outputs;
    struct stat status;
    int failure = !outputs                      ? 0
                  : stat(outputs, &status) != 0 ? errno
                  : S_ISDIR(status.st_mode)     ? 0
                                                : ENOTDIR;
    if (failure)
        return gb_fail_errno(error, failure, "--outputs %s", outputs);
    return session->arguments->plugin ? run_plugin(session, error)
                                      : gb_driver_solve(&session->driver, error);
}

static bool run_programs(cli_session *session, void *unused, gb_error *error) {
    (void)unused;
    const cli_arguments *arguments = session->arguments;
    gb_driver *driver = &session->driver;
    driver->pipeline.comparison = cli_comparison(arguments);
    gb_sandbox sandbox = {0};
    gb_programs solutions = {.sandbox = &sandbox}, checkers = solutions;
    gb_program_plan plan = {.solutions = &solutions,
                            .limits = cli_limits(arguments, session->statement),
                            .inputs_are_bytes = !arguments->problem && !arguments->plugin,
                            .fail_fast_each = arguments->fail_fast_each,
                            .verbose = arguments->verbose};
    gb_status expected;
    for (size_t i = 0; i < arguments->expect.count; i++)
        if (gb_status_parse(arguments->expect.items[i], &expected))
            plan.expected |= 1U << expected;
    uint64_t program_id = 0, plugins = driver->run.checks.programs;
    bool writes = arguments->command == CLI_RUN;
    bool in_package;
    if (!cli_find_package(session, &in_package, error))
        return false;
    bool own_submissions = in_package && !arguments->solutions.count && !arguments->program.count;
    const char *taken = NULL;
    bool ran = (own_submissions ||
                (writes ? cli_find_solution : cli_find_solutions)(arguments, &solutions, error)) &&
               (!in_package || cli_take_package(session, &plan, &solutions, &checkers, error)) &&
               cli_settle_sandbox(arguments, driver, &solutions, error) &&
               cli_build_checker(arguments, &checkers, &plan.checker, error) &&
               gb_programs_build(&solutions, &plan.limits, driver->loop.threads,
                                 driver->loop.cancel, error) &&
               (!in_package || (taken = cli_complete_package(session, &plan, &solutions, error)));
    if (taken && !arguments->quiet)
        cli_warn("%s", taken);
    ran = ran &&
          (!writes || gb_program_identify(solutions.items, &plan.limits, &program_id, error)) &&
          gb_driver_enter(driver, program_id, error) && gb_run_programs(&plan, driver, error);
    if (ran && in_package)
        gb_package_name_groups(&session->package, driver->set, &driver->run);
    if (ran && own_submissions) {
        gb_package_hold_to_promises(&session->package, &driver->run);
        ran = gb_package_check_time_margin(&session->package, &plan, driver, error);
    }
    if (ran)
        gb_package_explain_timeouts(&session->package, &solutions, &driver->run);
    note_checks(session, &plan, taken,
                plugins + gb_programs_digest(&solutions) + gb_programs_digest(&checkers));
    driver->run.checks.sandbox = gb_sandbox_describe(&sandbox);
    gb_programs_free(&checkers);
    gb_programs_free(&solutions);
    gb_sandbox_free(&sandbox);
    return ran;
}

static bool check_program_options(const cli_arguments *arguments, gb_error *error) {
    const char *needed = arguments->command == CLI_VERIFY ? "plugin" : "solution";
    if (!cli_answers_by_program(arguments) &&
        !(cli_forbid_without(arguments, "solution", "memory-limit output-limit", error) &&
          (arguments->plugin ||
           cli_forbid_without(arguments, needed,
                              "language time-limit compare tolerance checker allow-read "
                              "allow-write no-sandbox",
                              error))))
        return false;
    if (arguments->command == CLI_RUN && !arguments->update &&
        !cli_forbid_without(arguments, "verify", "compare tolerance checker", error))
        return false;
    if (arguments->command == CLI_RUN && arguments->plugin && cli_answers_by_program(arguments))
        return gb_fail(error, GB_ERROR_USAGE, "either --plugin or a program makes the answers");
    bool needs_program =
        arguments->command == CLI_JUDGE &&
        (arguments->no_package || !gb_may_be_package(arguments->operands.items[0]));
    return (!needs_program && !arguments->program.count) || cli_check_one_source(arguments, error);
}

static bool check_options(const cli_arguments *arguments, gb_error *error) {
    return cli_forbid_with(arguments, "update", "output verify gzip resume repeat", error) &&
           cli_forbid_with(arguments, "resume", "repeat", error) &&
           cli_check_comparison(arguments, error) && cli_check_languages(arguments, error) &&
           check_program_options(arguments, error);
}

int cli_run(const cli_arguments *arguments) {
    gb_error error;
    if (!check_options(arguments, &error))
        return cli_trouble(&error);
    return cli_run_session(arguments,
                           cli_answers_by_program(arguments) ? run_programs : solve_cases, NULL);
}
