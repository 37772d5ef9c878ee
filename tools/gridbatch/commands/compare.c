#include "commands/commands.h"

#include "commands/stored_runs.h"
#include "report/merge.h"
#include "report/study/history.h"
#include "session.h"
#include "signals.h"
#include "terminal/print.h"
#include "terminal/views.h"

static int weigh_and_tell(const cli_arguments *arguments, gb_history *history,
                          gb_reports *reports) {
    gb_study *study = &history->study;
    const gb_gate gate = {.read = arguments->operands};
    gb_error error;
    if (!gb_reports_check(reports, &gate, &error) ||
        !gb_run_begin(&study->run, "compare", 1, &error))
        return cli_trouble(&error);
    study->run.label = arguments->label;
    if (!gb_history_weigh(history, &error))
        return cli_trouble(&error);
    cli_view view = cli_view_of(arguments);
    cli_print_document(&view, &study->document);
    cli_print_finding(&view, study);
    cli_catch_interrupts();
    return cli_conclude(arguments, reports, &gate, &study->run);
}

int cli_compare(const cli_arguments *arguments) {
    gb_reports reports = {0};
    gb_history history = {.count = arguments->operands.count,
                          .limits = {[GB_WALL] = arguments->fail_wall,
                                     [GB_CPU] = arguments->fail_cpu,
                                     [GB_MEMORY] = arguments->fail_memory,
                                     [GB_PROBLEM_TIME] = arguments->fail_slower},
                          .since = arguments->since,
                          .keep_order = arguments->keep_order,
                          .every_case = arguments->verbose};
    history.study.history = &history;
    gb_stored_run *runs = history.runs = cli_read_runs(arguments, NULL, &history.study, &reports);
    int status = runs ? weigh_and_tell(arguments, &history, &reports) : CLI_EXIT_TROUBLE;
    gb_history_free(&history);
    cli_free_runs(runs, arguments->operands.count);
    gb_buffer_free(&reports.files);
    return status;
}
