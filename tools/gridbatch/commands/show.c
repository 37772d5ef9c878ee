#include "commands/commands.h"
#include "operand.h"
#include "output/gate.h"
#include "problem/builtin/cells.h"
#include "report/picture/picture.h"
#include "set/files/layout.h"
#include "terminal/print.h"

#include <stdlib.h>

static bool check_target(const cli_arguments *arguments, gb_error *error) {
    if (!arguments->output)
        return gb_fail(error, GB_ERROR_USAGE, "show needs -o FILE.png");
    if (!cli_check_one_stdin(arguments->operands, error))
        return false;
    /* "show 1.in -o 1.out" takes -o for OUTPUT. */
    gb_layout target = gb_layout_of(arguments->output);
    bool is_case_file = target.extension != GB_EXTENSION_FOREIGN &&
                        (target.mark == GB_MARK_INPUT || target.mark == GB_MARK_EXPECTED);
    return !is_case_file ||
           gb_fail(error, GB_ERROR_USAGE,
                   "%s is named like a file of a case; -o names the picture, as in -o FILE.png",
                   arguments->output);
}

static bool judge_output(gb_worker *worker, const char *path, gb_verdict *verdict,
                         gb_error *error) {
    if (!gb_source_open_any(worker->sources, path, GB_SOURCE_TEXT, error) ||
        !gb_worker_judge(worker, GB_ROLE_OUTPUT, verdict, error) ||
        !gb_mark_wrong_cells(gb_planes_of(worker->instance), error))
        return gb_fail_in(error, cli_operand_label(path));
    if (!verdict->right) {
        gb_error_locate(&verdict->reason, cli_operand_label(path));
        cli_diagnose(&verdict->reason);
    }
    return true;
}

static int draw(gb_worker *worker, const cli_arguments *arguments) {
    const char *output = arguments->operands.count > 1 ? arguments->operands.items[1] : NULL;
    gb_verdict verdict = {.right = true};
    gb_picture picture = {gb_planes_of(worker->instance), output ? &verdict : NULL};
    gb_error error;
    bool drawn = (!output || judge_output(worker, output, &verdict, &error)) &&
                 gb_gate_write_named(&(gb_gate){.read = arguments->operands}, arguments->output,
                                     gb_picture_png(&picture), &error);
    free(verdict.diff);
    return !drawn ? cli_trouble(&error) : verdict.right ? CLI_EXIT_FINE : CLI_EXIT_FAILED;
}

int cli_show(const cli_arguments *arguments) {
    gb_error error;
    if (!check_target(arguments, &error))
        return cli_trouble(&error);
    gb_worker *worker = NULL;
    int status = cli_solve_operand(arguments, &worker);
    if (status == CLI_EXIT_FINE)
        status = draw(worker, arguments);
    gb_worker_free(worker);
    return status;
}
