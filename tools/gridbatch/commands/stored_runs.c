#include "commands/stored_runs.h"

#include "commands/commands.h"
#include "report/merge.h"
#include "session.h"
#include "terminal/print.h"

#include <stdlib.h>
#include <string.h>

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

void cli_free_runs(gb_stored_run *runs, size_t count) {
    for (size_t i = 0; runs && i < count; i++)
        gb_run_free(&runs[i].run);
    free(runs);
}

gb_stored_run *cli_read_runs(const cli_arguments *arguments, const gb_run *run,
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
        cli_free_runs(runs, paths.count);
    return failures ? NULL : runs;
}
