#include "packages.h"

#include "base/digest.h"
#include "solutions.h"

#include <string.h>

static bool has_own_comparison(const cli_arguments *arguments) {
    return arguments->checker || cli_comparison(arguments).asked_for;
}

static bool compares(const cli_session *session) {
    return session->driver.pipeline.verify || session->driver.pipeline.update;
}

static bool assign(cli_session *session, gb_error *error) {
    return session->arguments->no_package ||
           gb_packages_assign(&session->packages, session->driver.set, session->arguments->operands,
                              session->driver.loop.cancel, error);
}

bool cli_find_package(cli_session *session, bool *applies, gb_error *error) {
    if (!assign(session, error))
        return false;
    const gb_package *package;
    *applies = false;
    /* Merely to make outputs, only what changes how a program runs matters. */
    for (size_t i = 0; !*applies && (package = gb_package_at(&session->packages, i)); i++)
        *applies =
            package->holds_a_case && (compares(session) || package->fault || package->is_polygon ||
                                      gb_package_has_includes(package));
    return !*applies || !session->packages.is_mixed ||
           gb_fail(error, GB_ERROR_USAGE,
                   "only some cases lie in the package %s, which is judged by itself; give it "
                   "alone, or --no-package",
                   package->case_top);
}

bool cli_find_comparisons(cli_session *session, bool *applies, gb_error *error) {
    *applies = compares(session) && !has_own_comparison(session->arguments);
    if (*applies && !assign(session, error))
        return false;
    *applies = *applies && session->packages.first;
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

/* The validators' flags for the cases of all shards. */
static uint64_t identify_rules(const gb_set *set, const gb_case_rules *rules) {
    uint64_t sum = 0;
    for (size_t i = 0; i < set->selected_count; i++) {
        uint64_t id = gb_digest(set->cases[i].name, strlen(set->cases[i].name), 0);
        for (const char *word = rules[i].arguments; word && *word; word += strlen(word) + 1)
            id = gb_digest(word, strlen(word), id);
        sum += id;
    }
    return sum;
}

/* Among others, a package that cannot be judged costs only its own cases. */
static bool fail_its_cases(cli_session *session, gb_package *package, gb_error *error) {
    gb_set *set = session->driver.set;
    if (!session->packages.is_mixed || !gb_error_is_local(error))
        return false;
    const char *fault = gb_arena_copy(&package->arena, error->message, strlen(error->message));
    for (size_t i = 0; fault && i < set->count; i++)
        if (session->packages.by_case[i] == package && !set->cases[i].fault)
            set->cases[i].fault = fault;
    return fault || gb_fail_memory(error);
}

bool cli_take_comparisons(cli_session *session, gb_program_plan *plan, gb_programs *checkers,
                          gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_driver *driver = &session->driver;
    const gb_packages *packages = &session->packages;
    gb_package *package = packages->first;
    gb_case_rules *rules =
        gb_arena_allocate(&package->arena, driver->set->selected_count * sizeof *rules);
    if (!rules)
        return gb_fail_memory(error);
    memset(rules, 0, driver->set->selected_count * sizeof *rules);
    bool follows_them = compares(session) && !has_own_comparison(arguments);
    checkers->interpreters = arguments->languages;
    for (size_t i = 0; (package = gb_package_at(packages, i)); i++) {
        package->interpreters = arguments->languages;
        if (package->holds_a_case &&
            !(gb_package_read(package, error) &&
              gb_package_set_rules(package, driver->set, packages->by_case, rules, error) &&
              (!follows_them || !package->checker ||
               gb_package_add_checker(package, checkers, error))) &&
            !fail_its_cases(session, package, error))
            return false;
    }
    plan->needs_expected = true;
    if (!follows_them)
        return true;
    plan->rules = rules;
    if (!packages->is_mixed && !packages->first->is_polygon)
        driver->pipeline.comparison.mode = GB_COMPARE_KATTIS;
    if (driver->cases.shard.count)
        driver->files_id += identify_rules(driver->set, rules);
    return true;
}

bool cli_build_checkers(cli_session *session, gb_program_plan *plan, gb_programs *checkers,
                        gb_error *error) {
    const gb_loop_options *loop = &session->driver.loop;
    if (!checkers->count)
        return cli_build_checker(session->arguments, checkers, &plan->checker, error);
    checkers->is_jury = true;
    if (!gb_programs_build(checkers, &gb_checker_limits, loop->threads, loop->cancel, error))
        return false;
    gb_package *package;
    for (size_t i = 0; (package = gb_package_at(&session->packages, i)); i++)
        if (package->asked.protocol &&
            !cli_require_built(package->asked.program = &checkers->items[package->checker_at],
                               error) &&
            !fail_its_cases(session, package, error))
            return false;
    if (!session->packages.is_mixed)
        plan->checker = session->packages.first->asked;
    return true;
}

bool cli_take_package(cli_session *session, gb_program_plan *plan, gb_programs *solutions,
                      gb_programs *checkers, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_package *package = session->packages.first;
    if (!cli_take_comparisons(session, plan, checkers, error))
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
    const gb_package *package = session->packages.first;
    gb_buffer_printf(line, ", %s",
                     has_own_comparison(session->arguments) ? "compared as the command line says"
                     : package->checker                     ? package->checker
                     : package->is_polygon                  ? "compared by lines"
                                                            : "the default validator");
    size_t count = plan->rules && !package->is_polygon ? session->driver.set->count : 0;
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

const char *cli_describe_comparisons(cli_session *session, const gb_program_plan *plan,
                                     gb_error *error) {
    gb_package *package = session->packages.first;
    gb_buffer line = {0};
    if (session->packages.is_mixed) {
        gb_buffer_printf(&line, "each package's cases are compared in its own way");
    } else {
        gb_buffer_printf(&line, "%s package", package->is_polygon ? "Polygon" : "Kattis");
        describe_comparison(session, plan, &line);
    }
    const gb_package *each;
    for (size_t i = 0; (each = gb_package_at(&session->packages, i)); i++) {
        if (!each->remarks.size || !each->holds_a_case)
            continue;
        if (session->packages.is_mixed)
            gb_buffer_printf(&line, "; in %s: %s", each->case_top,
                             each->remarks.data + strlen("; "));
        else
            gb_buffer_printf(&line, "%s", each->remarks.data);
    }
    return keep_line(package, &line, error);
}

const char *cli_complete_package(cli_session *session, gb_program_plan *plan,
                                 gb_programs *solutions, gb_error *error) {
    gb_package *package = session->packages.first;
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
