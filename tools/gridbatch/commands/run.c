/* `run`, `verify` and `judge`, which are settings of one pipeline. */
#include "commands/commands.h"
#include "crew/crew.h"
#include "judge/program.h"
#include "judge/program_jobs.h"
#include "judge/reach.h"
#include "packages.h"
#include "solutions.h"
#include "terminal/print.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static void note_checks(cli_session *session, const gb_program_plan *plan, const char *package,
                        uint64_t programs) {
    const char *named = session->arguments->checker;
    gb_checks *checks = &session->driver.run.checks;
    checks->package = package;
    checks->checker = named || !plan->checker.program ? named : session->packages.first->checker;
    checks->protocol = plan->checker.program ? plan->checker.protocol->name : NULL;
    checks->programs = programs;
}

static bool run_plugin(cli_session *session, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_driver *driver = &session->driver;
    driver->pipeline.comparison = cli_comparison(arguments);
    bool in_packages;
    if (!cli_find_comparisons(session, &in_packages, error))
        return false;
    gb_sandbox sandbox = {0};
    gb_programs checkers = {.sandbox = &sandbox};
    gb_program_plan plan = {0};
    const char *taken = NULL;
    gb_package_hide_whole(session->packages.first, &sandbox);
    uint64_t plugins = driver->run.checks.programs;
    bool ran = (!in_packages || cli_take_comparisons(session, &plan, &checkers, error)) &&
               (!(arguments->checker || checkers.count) ||
                cli_settle_sandbox(arguments, driver, &checkers, error)) &&
               cli_build_checkers(session, &plan, &checkers, error) &&
               (!in_packages || (taken = cli_describe_comparisons(session, &plan, error)));
    if (taken && !arguments->quiet)
        cli_warn("%s", taken);
    ran = ran && gb_run_plugin(&plan, driver, error);
    note_checks(session, &plan, taken, plugins + gb_programs_digest(&checkers));
    if (in_packages && session->packages.is_mixed && driver->pipeline.verify)
        driver->run.checks.comparison = "mixed";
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
    gb_package *package = session->packages.first;
    bool own_submissions = in_package && !arguments->solutions.count && !arguments->program.count;
    const char *taken = NULL;
    gb_package_hide_whole(package, &sandbox);
    bool ran = (own_submissions ||
                (writes ? cli_find_solution : cli_find_solutions)(arguments, &solutions, error)) &&
               (!in_package || cli_take_package(session, &plan, &solutions, &checkers, error)) &&
               cli_settle_sandbox(arguments, driver, &solutions, error) &&
               cli_build_checkers(session, &plan, &checkers, error) &&
               gb_programs_build(&solutions, &plan.limits, driver->loop.threads,
                                 driver->loop.cancel, error) &&
               (!in_package || (taken = cli_complete_package(session, &plan, &solutions, error)));
    if (taken && !arguments->quiet)
        cli_warn("%s", taken);
    ran = ran &&
          (!writes || gb_program_identify(solutions.items, &plan.limits, &program_id, error)) &&
          gb_driver_enter(driver, program_id, error) && gb_run_programs(&plan, driver, error);
    if (ran && in_package)
        gb_package_name_groups(package, driver->set, &driver->run);
    if (ran && own_submissions) {
        gb_package_hold_to_promises(package, &driver->run);
        ran = gb_package_check_time_margin(package, &plan, driver, error);
    }
    if (ran && in_package)
        gb_package_explain_timeouts(package, &solutions, &driver->run);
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
                              "allow-write allow-env no-sandbox",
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
