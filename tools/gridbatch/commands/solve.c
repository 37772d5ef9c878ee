#include "commands/commands.h"
#include "operand.h"
#include "output/gate.h"
#include "terminal/print.h"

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
