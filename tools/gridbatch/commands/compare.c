#include "session.h"
#include "signals.h"
#include "stored_runs.h"
#include "terminal/changes_view.h"
#include "terminal/print.h"
#include "terminal/summary.h"

static bool present(const cli_arguments *arguments, gb_history *history, gb_error *error) {
    gb_study *study = &history->study;
    cli_view view = cli_view_of(arguments);
    if (!gb_history_find_doubts(history, error))
        return false;
    for (const gb_block *doubt = history->doubts.first; doubt; doubt = doubt->next)
        cli_warn("warning: %s", doubt->text);
    study->history = history;
    gb_history_describe_runs(history);
    if (!view.quiet)
        cli_print_document(&view, &study->document);
    if (!cli_print_changes(&view, history, error))
        return false;
    /* Under --quiet, cases and problems have had their lines. */
    bool gated =
        gb_shift_fails(&history->shifts[GB_WALL]) || gb_shift_fails(&history->shifts[GB_MEMORY]);
    for (const gb_reason *reason = study->run.outcome.reasons; reason && (gated || !view.quiet);
         reason = reason->next)
        cli_print_styled(&view, CLI_BAD, "%s\n", reason->message);
    return gb_history_describe_cases(history, error);
}

int cli_compare(const cli_arguments *arguments) {
    gb_error error;
    size_t count = arguments->operands.count;
    gb_reports reports = {0};
    gb_history history = {.count = count,
                          .fail_slower = arguments->fail_slower,
                          .shifts = {{.limit = arguments->fail_wall},
                                     {.limit = -1},
                                     {.limit = -1},
                                     {.limit = arguments->fail_memory}}};
    gb_stored_run *runs = cli_read_runs(arguments, NULL, &history.study, &reports);
    history.runs = runs;
    gb_run *outcome = &history.study.run;
    const gb_gate gate = {.read = arguments->operands};
    bool done = runs && gb_reports_check(&reports, &gate, &error) &&
                gb_run_begin(outcome, "compare", 1, &error);
    outcome->label = arguments->label;
    done = done && gb_history_weigh(&history, &error) && present(arguments, &history, &error);
    if (done)
        cli_catch_interrupts();
    int status = done   ? cli_conclude(arguments, &reports, &gate, outcome)
                 : runs ? cli_trouble(&error)
                        : CLI_EXIT_TROUBLE;
    gb_history_free(&history);
    cli_free_runs(runs, count);
    gb_buffer_free(&reports.files);
    return status;
}
