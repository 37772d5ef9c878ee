#include "solutions.h"

#include "base/numbers.h"
#include "signals.h"
#include "terminal/print.h"

#include <math.h>
#include <string.h>

enum {
    DEFAULT_TIME_MS = 10000,
    DEFAULT_MEMORY_MB = 1024,
    DEFAULT_OUTPUT_MB = 256
};

gb_limits cli_limits(const cli_arguments *arguments, const gb_statement *statement) {
    uint64_t time_ms = statement ? statement->time_limit_ms : DEFAULT_TIME_MS;
    uint64_t memory_mb = statement ? statement->memory_limit_mb : DEFAULT_MEMORY_MB;
    return (gb_limits){
        .time_ns = arguments->time_limit > 0 ? (uint64_t)llround(arguments->time_limit * 1e9)
                                             : time_ms * 1000000,
        .memory_bytes = (arguments->memory_limit ? arguments->memory_limit : memory_mb) << 20,
        .output_bytes = (arguments->output_limit ? arguments->output_limit : DEFAULT_OUTPUT_MB)
                        << 20};
}

bool cli_check_one_source(const cli_arguments *arguments, gb_error *error) {
    return !arguments->solutions.count != !arguments->program.count ||
           gb_fail(error, GB_ERROR_USAGE, "%s needs either --solution FILE or -- COMMAND",
                   cli_commands[arguments->command].name);
}

bool cli_check_languages(const cli_arguments *arguments, gb_error *error) {
    for (size_t i = 0; i < arguments->languages.count; i++) {
        const char *text = arguments->languages.items[i], *sign = strchr(text, '=');
        if (!sign || sign == text || !sign[1])
            return gb_fail(error, GB_ERROR_USAGE,
                           "--language takes EXT=COMMAND, as rb=ruby, not '%s'", text);
    }
    return true;
}

bool cli_find_solutions(const cli_arguments *arguments, gb_programs *solutions, gb_error *error) {
    if (!cli_check_one_source(arguments, error))
        return false;
    solutions->interpreters = arguments->languages;
    if (arguments->program.count)
        return gb_programs_add_command(solutions, arguments->program.items, error);
    for (size_t i = 0; i < arguments->solutions.count; i++)
        if (!gb_programs_add(solutions, arguments->solutions.items[i], error))
            return false;
    const gb_buffer *others = &solutions->passed_over;
    for (size_t at = 0; at < others->size && !arguments->quiet; at += strlen(others->data + at) + 1)
        cli_warn("%s: left out, as it is %s", others->data + at,
                 gb_layout_is_source(others->data + at) ? "a helper of a source beside it"
                                                        : "no source in a known language");
    return true;
}

bool cli_find_solution(const cli_arguments *arguments, gb_programs *solution, gb_error *error) {
    return cli_find_solutions(arguments, solution, error) &&
           (solution->count == 1 ||
            gb_fail(error, GB_ERROR_USAGE, "%s takes one solution, not %zu",
                    cli_commands[arguments->command].name, solution->count));
}

static void hide_all(gb_sandbox *sandbox, gb_strings paths) {
    for (size_t i = 0; i < paths.count; i++)
        gb_sandbox_hide(sandbox, paths.items[i]);
}

bool cli_settle_sandbox(const cli_arguments *arguments, const gb_driver *driver,
                        const gb_programs *solutions, gb_error *error) {
    gb_sandbox *sandbox = solutions->sandbox;
    sandbox->is_off = arguments->no_sandbox;
    sandbox->allow_read = arguments->allow_read;
    sandbox->allow_write = arguments->allow_write;
    sandbox->allow_env = arguments->allow_env;
    const char *const others[] = {arguments->checker, arguments->generator, arguments->reference,
                                  arguments->validator,
                                  driver ? driver->cases.output_directory : arguments->output};
    hide_all(sandbox, (gb_strings){others, GB_COUNT(others)});
    hide_all(sandbox, arguments->plugins);
    hide_all(sandbox, arguments->reports);
    hide_all(sandbox, arguments->solutions);
    if (driver) {
        hide_all(sandbox, arguments->operands);
        gb_sandbox_hide_set(sandbox, driver->set);
    }
    for (size_t i = 0; i < solutions->count; i++)
        if (solutions->items[i].is_users_file)
            gb_sandbox_hide_rival(sandbox, solutions->items[i].path);
    return gb_sandbox_settle(sandbox, cli_interrupts(), error);
}

bool cli_require_built(const gb_program *program, gb_error *error) {
    if (program->status == GB_STATUS_OK)
        return true;
    if (program->status != GB_STATUS_COMPILE_ERROR)
        return gb_fail(error, GB_ERROR_SYSTEM, "%s", gb_program_failure(program));
    cli_print_message(stderr, "", program->message, program->path);
    return gb_fail(error, GB_ERROR_CONTENT, "%s does not compile", program->path);
}

gb_comparison cli_comparison(const cli_arguments *arguments) {
    const char *name = arguments->compare ? arguments->compare : "";
    bool by_tokens = arguments->tolerance >= 0 || strcmp(name, "tokens") == 0;
    return (gb_comparison){
        .kattis = {.has_tolerance = arguments->tolerance >= 0,
                   .absolute = arguments->tolerance,
                   .relative = arguments->tolerance},
        .mode = strcmp(name, "kattis") == 0  ? GB_COMPARE_KATTIS
                : strcmp(name, "exact") == 0 ? GB_COMPARE_EXACT
                : by_tokens                  ? GB_COMPARE_TOKENS
                                             : GB_COMPARE_LINES,
        .tokens = {.same_lines = strcmp(name, "lines") == 0, .tolerance = arguments->tolerance},
        .asked_for = arguments->compare || arguments->tolerance >= 0};
}

bool cli_build_checker(const cli_arguments *arguments, gb_programs *checkers, gb_checker *checker,
                       gb_error *error) {
    if (!arguments->checker)
        return true;
    checkers->interpreters = arguments->languages;
    checkers->is_jury = true;
    checker->protocol_named = arguments->protocol;
    return (checker->protocol = gb_protocol_find(arguments->protocol, error)) &&
           gb_programs_add_file(checkers, arguments->checker, error) &&
           gb_programs_build(checkers, &gb_checker_limits, 1, cli_interrupts(), error) &&
           cli_require_built(checker->program = checkers->items, error);
}

bool cli_check_comparison(const cli_arguments *arguments, gb_error *error) {
    return cli_forbid_without(arguments, "checker", "protocol", error) &&
           cli_forbid_with(arguments, "checker", "compare tolerance", error) &&
           (cli_comparison(arguments).mode != GB_COMPARE_EXACT || arguments->tolerance < 0 ||
            gb_fail(error, GB_ERROR_USAGE, "--tolerance does not go with --compare exact"));
}
