#include "commands/commands.h"

#include "commands/stored_runs.h"
#include "report/merge.h"
#include "session.h"
#include "signals.h"
#include "terminal/print.h"

#include <string.h>

static bool has_same_cases(const gb_run *one, const gb_run *other) {
    bool same = !one->shard.count && !one->part_count && one->record_count &&
                one->record_count == other->record_count &&
                one->solution_count == other->solution_count;
    for (size_t i = 0; same && i < one->solution_count; i++)
        same = strcmp(one->solutions[i].path, other->solutions[i].path) == 0;
    for (size_t i = 0; same && i < one->record_count; i++)
        same = strcmp(one->records[i].name, other->records[i].name) == 0;
    return same;
}

static void warn_of_repeated_runs(const gb_stored_run *stored, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (has_same_cases(&stored[i - 1].run, &stored[i].run)) {
            cli_warn("warning: %s and %s are whole runs of the same cases, and are merged as if "
                     "simultaneous; "
                     "'gridbatch compare' shows them over time",
                     stored[i - 1].path, stored[i].path);
            return;
        }
}

static int merge_and_write(const cli_arguments *arguments, gb_reports *reports,
                           gb_stored_run *stored, gb_run *merged) {
    size_t count = arguments->operands.count;
    gb_error error;
    warn_of_repeated_runs(stored, count);
    if (!gb_merge_runs(stored, count, merged, &error))
        return cli_trouble(&error);
    if (arguments->label)
        merged->label = arguments->label;
    if (!merged->record_count && merged->outcome.passed) {
        cli_warn("no cases found in the report%s", count == 1 ? "" : "s");
        return CLI_EXIT_TROUBLE;
    }
    for (const gb_reason *reason = merged->outcome.reasons; reason; reason = reason->next)
        if (reason->kind != GB_REASON_EXPECTATION && reason->kind != GB_REASON_FINDING)
            cli_warn("%s", reason->message);
    cli_catch_interrupts();
    gb_reports_write(reports, &(gb_gate){0}, merged, false);
    return cli_conclude(arguments, reports, &(gb_gate){0}, merged);
}

int cli_report(const cli_arguments *arguments) {
    gb_reports reports = {0};
    gb_run merged = {0};
    gb_stored_run *stored = cli_read_runs(arguments, &merged, NULL, &reports);
    int status = stored ? merge_and_write(arguments, &reports, stored, &merged) : CLI_EXIT_TROUBLE;
    gb_run_free(&merged);
    cli_free_runs(stored, arguments->operands.count);
    gb_buffer_free(&reports.files);
    return status;
}
