#include "batch/gate.h"
#include "commands/commands.h"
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
        !gb_gate_write_named(&(gb_gate){0}, "-", gb_workspace_answer(workspace), &error))
        status = cli_trouble(&error);
    gb_workspace_free(workspace);
    return status;
}
