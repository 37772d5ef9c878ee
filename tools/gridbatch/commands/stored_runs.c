/* The commands that read stored runs: `report` and `compare`. */
#include "commands/commands.h"
#include "report/merge.h"
#include "report/study/history.h"
#include "session.h"
#include "signals.h"
#include "terminal/print.h"
#include "terminal/views.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* `compare` goes on without an older report that is damaged. */
static bool load(gb_stored_run *stored, bool keeps_damaged, gb_error *error) {
    gb_source source = {0};
    bool loaded = gb_source_open_any(&source, stored->path, GB_SOURCE_TEXT, error) &&
                  gb_read_report(&source, &stored->run, error);
    gb_source_free(&source);
    if (loaded)
        return true;
    gb_error_locate(error, cli_operand_label(stored->path));
    if (keeps_damaged && error->kind == GB_ERROR_CONTENT)
        stored->damage = gb_arena_copy(&stored->run.arena, error->message, strlen(error->message));
    return stored->damage;
}

static bool has_pipe(gb_strings paths) {
    struct stat status;
    for (size_t i = 0; i < paths.count; i++)
        if (strcmp(paths.items[i], "-") == 0 ||
            (stat(paths.items[i], &status) == 0 && S_ISFIFO(status.st_mode)))
            return true;
    return false;
}

/* "compare --report nightly/?.json" names the oldest run as the report. */
static bool spares_runs(gb_strings reports, gb_error *error) {
    for (size_t i = 0; i < reports.count; i++) {
        const char *path = gb_report_path(reports.items[i]);
        if (gb_report_kind_of(path) == GB_STORED_RUN)
            return gb_fail(error, GB_ERROR_USAGE, "%s: not replaced, for it is the report of a run",
                           path);
    }
    return true;
}

static void free_runs(gb_stored_run *runs, size_t count) {
    for (size_t i = 0; runs && i < count; i++)
        gb_run_free(&runs[i].run);
    free(runs);
}

/* Adds each --report, sets the earlier ones aside, and reads a run from each operand. Prints what
 * goes wrong, and then returns NULL. */
static gb_stored_run *read_runs(const cli_arguments *arguments, const gb_run *run,
                                const gb_study *study, gb_reports *reports) {
    gb_strings paths = arguments->operands;
    const gb_gate gate = {.read = paths};
    gb_error error;
    gb_stored_run *runs = NULL;
    /* What feeds a pipe may be about to open the very report that will be replaced. */
    bool waits = has_pipe(paths);
    if (!cli_add_reports(arguments, run, study, reports, &error) ||
        (arguments->command == CLI_COMPARE && !spares_runs(arguments->reports, &error)) ||
        (!waits && !gb_reports_set_aside(reports, &gate, &error)) ||
        !(runs = gb_allocate(paths.count, sizeof *runs, &error))) {
        cli_trouble(&error);
        return NULL;
    }
    size_t failures = 0;
    for (size_t i = 0; i < paths.count; i++) {
        runs[i].path = paths.items[i];
        failures +=
            !load(&runs[i], arguments->command == CLI_COMPARE, &error) && cli_trouble(&error);
    }
    failures += waits && !gb_reports_set_aside(reports, &gate, &error) && cli_trouble(&error);
    if (failures)
        free_runs(runs, paths.count);
    return failures ? NULL : runs;
}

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
    gb_stored_run *stored = read_runs(arguments, &merged, NULL, &reports);
    int status = stored ? merge_and_write(arguments, &reports, stored, &merged) : CLI_EXIT_TROUBLE;
    gb_run_free(&merged);
    free_runs(stored, arguments->operands.count);
    gb_buffer_free(&reports.files);
    return status;
}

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
    gb_stored_run *runs = history.runs = read_runs(arguments, NULL, &history.study, &reports);
    int status = runs ? weigh_and_tell(arguments, &history, &reports) : CLI_EXIT_TROUBLE;
    gb_history_free(&history);
    free_runs(runs, arguments->operands.count);
    gb_buffer_free(&reports.files);
    return status;
}
