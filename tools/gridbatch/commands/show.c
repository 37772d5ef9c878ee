#include "base/numbers.h"
#include "commands/commands.h"
#include "grid/text_reader.h"
#include "output/gate.h"
#include "problem/builtin/table.h"
#include "problem/plugin/sheets.h"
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

static bool open_output(gb_worker *worker, const char *path, gb_error *error) {
    return gb_source_open_any(worker->sources, path, GB_SOURCE_TEXT, error) ||
           gb_fail_in(error, cli_operand_label(path));
}

static bool judge_output(gb_worker *worker, const char *path, gb_verdict *verdict,
                         gb_error *error) {
    if (!gb_worker_judge(worker, GB_ROLE_OUTPUT, verdict, error))
        return gb_fail_in(error, cli_operand_label(path));
    if (!verdict->right) {
        *error = verdict->reason;
        gb_error_locate(error, cli_operand_label(path));
        cli_diagnose(error);
    }
    return true;
}

static bool write_picture(const cli_arguments *arguments, gb_picture picture, gb_error *error) {
    const gb_strings operands = arguments->operands;
    const char *read[] = {operands.items[0], operands.items[operands.count - 1], arguments->plugin};
    return gb_gate_write_named(&(gb_gate){.read = {read, GB_COUNT(read)}}, arguments->output,
                               gb_picture_png(&picture), error);
}

static bool draw_planes(gb_worker *worker, const cli_arguments *arguments, const char *output,
                        gb_verdict *verdict, gb_error *error) {
    gb_plane_case *planes = gb_planes_of(worker->instance);
    if (output &&
        !(open_output(worker, output, error) && judge_output(worker, output, verdict, error) &&
          gb_mark_wrong_cells(planes, error)))
        return false;
    return write_picture(arguments, gb_picture_of_planes(planes, output ? verdict : NULL), error);
}

/* The output may be a pipe, and is needed twice. */
static bool judge_and_keep(gb_worker *worker, const char *path, gb_verdict *verdict,
                           gb_error *error) {
    gb_buffer *text = &worker->text;
    if (!open_output(worker, path, error))
        return false;
    if (!gb_load_text(worker->sources, text, error) ||
        !gb_source_open_memory(worker->sources, text->data, text->size, GB_SOURCE_STORED, error))
        return gb_fail_in(error, cli_operand_label(path));
    return judge_output(worker, path, verdict, error);
}

static bool draw_sheets(gb_worker *worker, const cli_arguments *arguments, const char *output,
                        gb_verdict *verdict, gb_error *error) {
    gb_sheets sheets = {0};
    bool drawn =
        (!output || judge_and_keep(worker, output, verdict, error)) &&
        gb_sheets_fill(&sheets, worker->instance, &worker->text, verdict, error) &&
        write_picture(arguments, gb_picture_of_sheets(&sheets, output ? verdict : NULL), error);
    gb_sheets_free(&sheets);
    return drawn;
}

static int draw(gb_worker *worker, const cli_arguments *arguments) {
    const char *output = arguments->operands.count > 1 ? arguments->operands.items[1] : NULL;
    gb_verdict verdict = {.right = true};
    gb_error error;
    bool drawn = (arguments->plugin ? draw_sheets : draw_planes)(worker, arguments, output,
                                                                 &verdict, &error);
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
