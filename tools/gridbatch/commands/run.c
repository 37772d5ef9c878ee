/* `run`, `verify` and `judge`, which are settings of one pipeline. */
#include "base/digest.h"
#include "commands/commands.h"
#include "crew/crew.h"
#include "judge/program.h"
#include "judge/program_jobs.h"
#include "judge/reach.h"
#include "session.h"
#include "solutions.h"
#include "terminal/print.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* What `judge` takes from a package, where the command line is silent. */

static bool has_own_comparison(const cli_arguments *arguments) {
    return arguments->checker || cli_comparison(arguments).asked_for;
}

static bool compares(const cli_session *session) {
    return session->driver.pipeline.verify || session->driver.pipeline.update;
}

/* Looks around the SETs too, and says whether the rest applies. */
static bool find_package(cli_session *session, bool *applies, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_package *package = &session->package;
    if (!arguments->no_package && !package->found && !package->deeper &&
        !gb_package_find_around(package, arguments->operands, session->driver.loop.cancel, error))
        return false;
    /* Merely to make outputs, only what changes how a program runs matters. */
    *applies = compares(session) ? package->found || package->deeper
                                 : (package->is_polygon || gb_package_has_includes(package)) &&
                                       (package->whole || arguments->operands.count == 1);
    return true;
}

/* The same three where a plug-in answers, which takes only the comparison or the checker. */
static bool find_comparison(cli_session *session, bool *applies, gb_error *error) {
    const gb_package *package = &session->package;
    *applies = compares(session) && !has_own_comparison(session->arguments);
    if (*applies && !find_package(session, applies, error))
        return false;
    /* An update is refused instead: it would replace right answers by ones that no checker saw. */
    if (*applies && !session->arguments->update &&
        (package->deeper || (session->arguments->operands.count > 1 && !package->whole))) {
        cli_warn("warning: the plug-ins compare the answers, since a package's own comparison "
                 "counts only where it is the whole SET");
        *applies = false;
    }
    return true;
}

static void take_limits(const cli_arguments *arguments, gb_package *package, gb_limits *limits) {
    /* `run` makes answers, for which a reference may take its time. */
    if (arguments->command != CLI_JUDGE) {
        package->code_bytes = 0;
        return;
    }
    if (arguments->time_limit <= 0)
        limits->time_ns = package->limits.time_ns;
    if (!arguments->memory_limit)
        limits->memory_bytes = package->limits.memory_bytes;
    if (!arguments->output_limit && package->limits.output_bytes)
        limits->output_bytes = package->limits.output_bytes;
    limits->counts_all_output = package->limits.counts_all_output;
}

/* The validator's flags for the cases of all shards. */
static uint64_t identify_rules(const gb_set *set, const gb_case_rules *rules) {
    uint64_t sum = 0;
    for (size_t i = 0; i < set->selected_count; i++) {
        uint64_t id = gb_digest(set->cases[i].name, strlen(set->cases[i].name), 0);
        for (const char *word = rules[i].arguments; *word; word += strlen(word) + 1)
            id = gb_digest(word, strlen(word), id);
        sum += id;
    }
    return sum;
}

static bool take_comparison(cli_session *session, gb_program_plan *plan, gb_programs *checkers,
                            gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_package *package = &session->package;
    if (package->deeper)
        return gb_fail(
            error, GB_ERROR_USAGE,
            "%s belongs to a package inside the SET; give that package as the SET, or --no-package",
            package->deeper);
    if (arguments->operands.count > 1 && !package->whole)
        return gb_fail(error, GB_ERROR_USAGE,
                       "a package is judged by itself; give one SET, or --no-package");
    package->interpreters = arguments->languages;
    if (!gb_package_read(package, error))
        return false;
    const gb_case_rules *rules = gb_package_rules(package, session->driver.set, error);
    if (!rules)
        return false;
    plan->needs_expected = true;
    checkers->interpreters = arguments->languages;
    if (!has_own_comparison(arguments) && !package->is_polygon) {
        plan->rules = rules;
        session->driver.pipeline.comparison.mode = GB_COMPARE_KATTIS;
        if (session->driver.cases.shard.count && compares(session))
            session->driver.files_id += identify_rules(session->driver.set, rules);
    }
    if (compares(session) && !has_own_comparison(arguments) && package->checker) {
        plan->checker = (gb_checker){
            .protocol = gb_protocol_find(package->is_polygon ? "testlib" : "kattis", error),
            .limits = &package->checker_limits,
            .protocol_named = true};
        if (!gb_package_add_checker(package, checkers, error))
            return false;
    }
    return true;
}

/* Before anything is built: sets the limits and rules, and adds the checker and the submissions. */
static bool take_package(cli_session *session, gb_program_plan *plan, gb_programs *solutions,
                         gb_programs *checkers, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_package *package = &session->package;
    if (!take_comparison(session, plan, checkers, error))
        return false;
    take_limits(arguments, package, &plan->limits);
    solutions->interpreters = arguments->languages;
    if (solutions->count)
        return gb_package_adopt(package, solutions, error);
    if (package->whole)
        return gb_fail(error, GB_ERROR_USAGE,
                       "a package's own submissions promise something of the whole set; give the "
                       "whole package, or --solution FILE");
    if (!cli_forbid_without(arguments, "solution",
                            "shard only exclude expect fail-fast fail-fast-each", error))
        return gb_fail(error, GB_ERROR_USAGE,
                       "%s, since a package's own submissions promise something of the whole set",
                       error->message);
    return gb_package_add_submissions(package, solutions, error) &&
           (solutions->count ||
            gb_fail(error, GB_ERROR_USAGE,
                    "the package has no submissions; give --solution FILE or -- COMMAND"));
}

static void describe_comparison(const cli_session *session, const gb_program_plan *plan,
                                gb_buffer *line) {
    const gb_package *package = &session->package;
    gb_buffer_printf(line, ", %s",
                     has_own_comparison(session->arguments) ? "compared as the command line says"
                     : package->checker                     ? package->checker
                     : package->is_polygon                  ? "compared by lines"
                                                            : "the default validator");
    size_t count = plan->rules ? session->driver.set->count : 0;
    for (const char *word = count ? plan->rules->arguments : ""; *word; word += strlen(word) + 1)
        gb_buffer_printf(line, " %s", word);
    if (count && *plan->rules->arguments != *plan->rules[count - 1].arguments)
        gb_buffer_printf(line, " (with flags by group)");
}

static const char *keep_line(gb_package *package, gb_buffer *line, gb_error *error) {
    const char *kept = gb_arena_take(&package->arena, line);
    if (!kept)
        (void)gb_fail_memory(error);
    return kept;
}

static const char *describe_package(cli_session *session, const gb_program_plan *plan,
                                    gb_error *error) {
    gb_buffer line = {0};
    gb_buffer_printf(&line, "%s package", session->package.is_polygon ? "Polygon" : "Kattis");
    describe_comparison(session, plan, &line);
    return keep_line(&session->package, &line, error);
}

/* Once they are built: works out the time limit if need be, and gives the line that says what was
 * taken. */
static const char *complete_package(cli_session *session, gb_program_plan *plan,
                                    gb_programs *solutions, gb_error *error) {
    gb_package *package = &session->package;
    if ((!plan->limits.time_ns &&
         !gb_package_work_out_time_limit(package, plan, &session->driver, error)) ||
        !gb_package_wrap(package, solutions, compares(session), error))
        return NULL;
    gb_buffer line = {0};
    gb_buffer_printf(&line, "%s package: %g s (from %s), %g MB",
                     package->is_polygon ? "Polygon" : "Kattis", (double)plan->limits.time_ns / 1e9,
                     session->arguments->time_limit > 0         ? "-t"
                     : session->arguments->command != CLI_JUDGE ? "the default"
                                                                : package->time_source,
                     (double)plan->limits.memory_bytes / (1 << 20));
    if (compares(session))
        describe_comparison(session, plan, &line);
    if (package->input_file)
        gb_buffer_printf(&line, ", input from %s", package->input_file);
    if (package->output_file)
        gb_buffer_printf(&line, ", output to %s", package->output_file);
    if (package->remarks.size)
        gb_buffer_printf(&line, "%s", package->remarks.data);
    return keep_line(package, &line, error);
}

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
    if (!find_comparison(session, &in_package, error))
        return false;
    if (!in_package && !arguments->checker && !driver->pipeline.comparison.asked_for)
        return gb_driver_solve(driver, error);
    gb_sandbox sandbox = {0};
    gb_programs checkers = {.sandbox = &sandbox};
    gb_program_plan plan = {0};
    const char *taken = NULL;
    gb_package_hide_whole(&session->package, &sandbox);
    uint64_t plugins = driver->run.checks.programs;
    bool ran = (!in_package || take_comparison(session, &plan, &checkers, error)) &&
               (!(arguments->checker || checkers.count) ||
                cli_settle_sandbox(arguments, driver, &checkers, error)) &&
               cli_build_checker(arguments, &checkers, &plan.checker, error) &&
               (!in_package || (taken = describe_package(session, &plan, error)));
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
    if (!find_package(session, &in_package, error))
        return false;
    bool own_submissions = in_package && !arguments->solutions.count && !arguments->program.count;
    const char *taken = NULL;
    gb_package_hide_whole(&session->package, &sandbox);
    bool ran = (own_submissions ||
                (writes ? cli_find_solution : cli_find_solutions)(arguments, &solutions, error)) &&
               (!in_package || take_package(session, &plan, &solutions, &checkers, error)) &&
               cli_settle_sandbox(arguments, driver, &solutions, error) &&
               cli_build_checker(arguments, &checkers, &plan.checker, error) &&
               gb_programs_build(&solutions, &plan.limits, driver->loop.threads,
                                 driver->loop.cancel, error) &&
               (!in_package || (taken = complete_package(session, &plan, &solutions, error)));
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
