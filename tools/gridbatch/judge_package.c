#include "judge_package.h"

#include "base/digest.h"
#include "solutions.h"
#include "terminal/print.h"

#include <string.h>

static bool has_own_comparison(const cli_arguments *arguments) {
    return arguments->checker || cli_comparison(arguments).asked_for;
}

static bool compares(const cli_session *session) {
    return session->driver.pipeline.verify || session->driver.pipeline.update;
}

bool cli_find_package(cli_session *session, bool *applies, gb_error *error) {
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

bool cli_find_comparison(cli_session *session, bool *applies, gb_error *error) {
    const gb_package *package = &session->package;
    *applies = compares(session) && !has_own_comparison(session->arguments);
    if (*applies && !cli_find_package(session, applies, error))
        return false;
    if (*applies &&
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

bool cli_take_comparison(cli_session *session, gb_program_plan *plan, gb_programs *checkers,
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

bool cli_take_package(cli_session *session, gb_program_plan *plan, gb_programs *solutions,
                      gb_programs *checkers, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_package *package = &session->package;
    if (!cli_take_comparison(session, plan, checkers, error))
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

const char *cli_describe_comparison(cli_session *session, const gb_program_plan *plan,
                                    gb_error *error) {
    gb_buffer line = {0};
    gb_buffer_printf(&line, "%s package", session->package.is_polygon ? "Polygon" : "Kattis");
    describe_comparison(session, plan, &line);
    return keep_line(&session->package, &line, error);
}

const char *cli_complete_package(cli_session *session, gb_program_plan *plan,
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
