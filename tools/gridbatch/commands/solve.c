#include "commands/commands.h"
#include "io/output_file.h"
#include "operand.h"
#include "problems/workspace.h"
#include "terminal/print.h"

int cli_solve(const cli_arguments *arguments) {
    gb_error error;
    gb_workspace *workspace = gb_workspace_new(NULL, &error);
    if (!workspace)
        return cli_trouble(&error);
    const char *path = arguments->operands.count ? arguments->operands.items[0] : "-";
    int status = cli_solve_operand(workspace, path, arguments->problem);
    if (status == CLI_EXIT_FINE &&
        !gb_write_named_file("-", false, gb_workspace_answer(workspace), &error))
        status = cli_trouble(&error);
    gb_workspace_free(workspace);
    return status;
}
