#include "solutions.h"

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

bool cli_find_solutions(const cli_arguments *arguments, gb_programs *solutions, gb_error *error) {
    if (!cli_check_one_source(arguments, error))
        return false;
    solutions->interpreters = arguments->languages;
    for (size_t i = 0; i < arguments->languages.count; i++) {
        const char *text = arguments->languages.items[i], *sign = strchr(text, '=');
        if (!sign || sign == text || !sign[1])
            return gb_fail(error, GB_ERROR_USAGE,
                           "--language takes EXT=COMMAND, as rb=ruby, not '%s'", text);
    }
    if (arguments->program.count)
        return gb_programs_add_command(solutions, arguments->program.items, error);
    for (size_t i = 0; i < arguments->solutions.count; i++)
        if (!gb_programs_add(solutions, arguments->solutions.items[i], error))
            return false;
    const gb_buffer *others = &solutions->passed_over;
    for (size_t at = 0; at < others->size && !arguments->quiet; at += strlen(others->data + at) + 1)
        cli_warn("%s: left out, as it is no source in a known language", others->data + at);
    return true;
}

bool cli_find_solution(const cli_arguments *arguments, gb_programs *solution, gb_error *error) {
    return cli_find_solutions(arguments, solution, error) &&
           (solution->count == 1 ||
            gb_fail(error, GB_ERROR_USAGE, "%s takes one solution, not %zu",
                    cli_commands[arguments->command].name, solution->count));
}

bool cli_require_built(const gb_program *program, gb_error *error) {
    if (program->status == GB_STATUS_OK)
        return true;
    if (program->status != GB_STATUS_COMPILE_ERROR)
        return gb_fail(error, GB_ERROR_SYSTEM, "%s", gb_program_failure(program));
    cli_print_message(stderr, "", program->message, program->path);
    return gb_fail(error, GB_ERROR_CONTENT, "%s does not compile", program->path);
}
