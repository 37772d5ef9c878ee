#include "operand.h"

#include "commands/commands.h"
#include "report/report.h"
#include "terminal/print.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool cli_open_operand(gb_source *source, const char *path, gb_error *error) {
    return strcmp(path, "-") == 0 ? gb_source_open_fd(source, STDIN_FILENO, GB_SOURCE_TEXT, error)
                                  : gb_source_open_any(source, path, GB_SOURCE_TEXT, error);
}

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

int cli_solve_operand(gb_workspace *workspace, const char *path, const char *problem_name) {
    gb_error error;
    const gb_problem *problem = NULL;
    if (problem_name && !(problem = gb_problem_find(problem_name, NULL, &error)))
        return cli_trouble(&error);
    if (!cli_open_operand(&workspace->source, path, &error) ||
        !gb_workspace_read(workspace, problem, &error) || !gb_workspace_solve(workspace, &error)) {
        gb_error_locate(&error, cli_operand_label(path));
        if (error.kind != GB_ERROR_CONTENT)
            return cli_trouble(&error);
        cli_diagnose(&error);
        return CLI_EXIT_FAILED;
    }
    if (workspace->title_lines)
        cli_warn("%s: skipped a title of %u line%s", cli_operand_label(path),
                 workspace->title_lines, workspace->title_lines == 1 ? "" : "s");
    return CLI_EXIT_FINE;
}

bool cli_load_report(const char *path, gb_run *run, gb_error *error) {
    gb_source source = {0};
    bool loaded = cli_open_operand(&source, path, error) && gb_read_report(&source, run, error);
    gb_source_free(&source);
    return loaded || gb_fail_in(error, cli_operand_label(path));
}
