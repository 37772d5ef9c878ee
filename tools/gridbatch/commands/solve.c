#include "commands/commands.h"

#include "output/gate.h"
#include "plugin.h"
#include "terminal/print.h"

#include <string.h>

const char *cli_operand_label(const char *path) {
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

bool cli_check_one_stdin(gb_strings paths, gb_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < paths.count; i++)
        count += paths.items[i] && strcmp(paths.items[i], "-") == 0;
    return count <= 1 ||
           gb_fail(error, GB_ERROR_USAGE, "standard input can stand for only one of the files");
}

int cli_solve_operand(const cli_arguments *arguments, gb_worker **worker) {
    const char *path = arguments->operands.count ? arguments->operands.items[0] : "-";
    gb_error error;
    gb_problem problem;
    if (!cli_choose_problem(arguments, &problem, &error) ||
        !(*worker = gb_worker_new(&problem, NULL, &error))) {
        cli_trouble(&error);
        return CLI_EXIT_TROUBLE;
    }
    if (!gb_source_open_any((*worker)->sources, path, gb_input_mode((*worker)->instance), &error) ||
        !gb_worker_read_and_solve(*worker, &error)) {
        gb_error_locate(&error, cli_operand_label(path));
        if (error.kind != GB_ERROR_CONTENT)
            return cli_trouble(&error);
        cli_diagnose(&error);
        return CLI_EXIT_FAILED;
    }
    unsigned title_lines = (*worker)->instance->title_lines;
    if (title_lines)
        cli_warn("%s: skipped a title of %u line%s", cli_operand_label(path), title_lines,
                 title_lines == 1 ? "" : "s");
    return CLI_EXIT_FINE;
}

int cli_solve(const cli_arguments *arguments) {
    gb_error error;
    gb_worker *worker = NULL;
    int status = cli_solve_operand(arguments, &worker);
    if (status == CLI_EXIT_FINE &&
        !gb_gate_write_named(&(gb_gate){0}, "-", gb_answer_content(worker->instance), &error))
        status = cli_trouble(&error);
    gb_worker_free(worker);
    return status;
}
