#include "operand.h"
#include "report/merge.h"
#include "session.h"
#include "terminal/print.h"
#include "terminal/summary.h"

#include <stdlib.h>

static void complain(void *any_complaint, const char *message) {
    *(bool *)any_complaint = true;
    cli_warn("%s", message);
}

/* Names every report that is unreadable, not just the first. */
static bool read_all(const gb_strings *paths, gb_stored_run *stored) {
    bool all_read = true;
    for (size_t i = 0; i < paths->count; i++) {
        gb_error error;
        stored[i].path = paths->items[i];
        if (!cli_load_report(stored[i].path, &stored[i].run, &error)) {
            cli_trouble(&error);
            all_read = false;
        }
    }
    return all_read;
}

static bool all_ok(const gb_run *run) {
    for (size_t i = 0; i < run->record_count; i++)
        if (run->records[i].status != GB_STATUS_OK)
            return false;
    return true;
}

static int merge_and_write(const cli_arguments *arguments, gb_stored_run *stored, gb_run *merged) {
    size_t count = arguments->operands.count;
    bool any_complaint = false;
    gb_error error;
    if (!gb_check_shards(stored, count, complain, &any_complaint, &error) ||
        !gb_merge_runs(stored, count, merged, &error))
        return cli_trouble(&error);
    if (!merged->record_count && !any_complaint) {
        cli_warn("no cases found in the report%s", count == 1 ? "" : "s");
        return CLI_EXIT_TROUBLE;
    }
    bool written = cli_write_reports(merged, arguments);
    cli_print_run(merged, arguments);
    if (any_complaint && !arguments->quiet)
        fputs("These reports are not one whole set of shards.\n", cli_results_stream(arguments));
    if (!written)
        return CLI_EXIT_TROUBLE;
    return all_ok(merged) && !any_complaint ? CLI_EXIT_FINE : CLI_EXIT_FAILED;
}

int cli_report(const cli_arguments *arguments) {
    gb_error error;
    gb_stored_run *stored = calloc(arguments->operands.count, sizeof *stored);
    if (!(stored ? cli_check_report_formats(arguments, &error) : gb_fail_memory(&error))) {
        free(stored);
        return cli_trouble(&error);
    }
    gb_run merged = {0};
    int status = read_all(&arguments->operands, stored)
                     ? merge_and_write(arguments, stored, &merged)
                     : CLI_EXIT_TROUBLE;
    gb_run_free(&merged);
    for (size_t i = 0; i < arguments->operands.count; i++)
        gb_run_free(&stored[i].run);
    free(stored);
    return status;
}
