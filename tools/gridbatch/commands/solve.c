#include "commands/commands.h"
#include "io/output_file.h"
#include "operand.h"
#include "problems/workspace.h"
#include "terminal/print.h"

static int solve(gb_workspace *workspace, const gb_problem *problem, const char *path) {
    gb_error error;
    if (!cli_open_operand(&workspace->source, path, &error) ||
        !gb_workspace_read(workspace, problem, &error) || !gb_workspace_solve(workspace, &error)) {
        gb_error_locate(&error, cli_operand_label(path));
        if (error.kind != GB_ERROR_CONTENT)
            return cli_trouble(&error);
        cli_print_safely(stderr, "%s", error.message);
        fputc('\n', stderr);
        return CLI_EXIT_FAILED;
    }
    if (workspace->title_lines)
        cli_warn("%s: skipped a title of %u line%s", cli_operand_label(path),
                 workspace->title_lines, workspace->title_lines == 1 ? "" : "s");
    if (!gb_write_named_file("-", false, gb_workspace_answer(workspace), &error))
        return cli_trouble(&error);
    return CLI_EXIT_FINE;
}

int cli_solve(const cli_arguments *arguments) {
    gb_error error;
    const gb_problem *problem = NULL;
    if (arguments->problem && !(problem = gb_problem_find(arguments->problem, NULL, &error)))
        return cli_trouble(&error);
    gb_workspace *workspace = gb_workspace_new(NULL, &error);
    if (!workspace)
        return cli_trouble(&error);
    int status =
        solve(workspace, problem, arguments->operands.count ? arguments->operands.items[0] : "-");
    gb_workspace_free(workspace);
    return status;
}
