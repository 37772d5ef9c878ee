#include "terminal/views.h"

#include "result/statistics.h"

#include <string.h>
#include <sys/stat.h>

/* Without --verbose. */
enum {
    MOST_WINDOWS = 3,
    MOST_NOTES = 20,
    MOST_FAILURES_OF_ONE_AMONG_SEVERAL = 3
};

typedef struct case_list {
    const cli_view *view;
    const gb_run *run;
    bool one_file; /* results and diagnostics end up in the same place */
    size_t windows, notes, failures_of_solution;
    size_t hidden_windows, hidden_notes, hidden_failures;
} case_list;

static bool same_file(FILE *left, FILE *right) {
    struct stat one, other;
    return fstat(fileno(left), &one) == 0 && fstat(fileno(right), &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/* A cause is a diagnostic, but results that are kept apart from those should hold it too. */
static void print_cause(const case_list *list, const char *message, const char *name,
                        const char *program) {
    if (list->one_file)
        fflush(list->view->stream);
    else
        cli_print_message(list->view->stream, "    ", message, name);
    if (program && !list->one_file)
        cli_print_safely(stderr, "%s on %s: ", program, name);
    if (strcmp(list->run->command, "validate") == 0)
        cli_print_diagnostics(message, name);
    else
        cli_print_message(stderr, "", message, name);
}

static void print_times(const case_list *list, const gb_record *record) {
    const cli_view *view = list->view;
    if (list->run->solution_count)
        cli_print_styled(view, CLI_FAINT, "  %s CPU, %s", gb_duration(record->cpu_ns).text,
                         gb_size(record->peak_memory_bytes).text);
    else
        cli_print_styled(view, CLI_FAINT, "  %s", gb_duration(record->total_ns).text);
    if (list->run->repeat)
        cli_print_styled(view, CLI_FAINT, " (min %s, spread %s)", gb_duration(record->min_ns).text,
                         gb_duration(record->spread_ns).text);
}

static void print_heading(const case_list *list, const gb_record *record) {
    const cli_view *view = list->view;
    const char *word = gb_status_name(record->status);
    if (record->status == GB_STATUS_OK && (record->updated || record->reused))
        word = record->updated ? "updated" : "reused";
    cli_print_styled(view, cli_status_style(record->status), "%-7s", word);
    cli_print_safely(view->stream, " %s", record->name);
    if (list->run->solution_count > 1)
        cli_print_safely(view->stream, "  (%s)", list->run->solutions[record->solution].path);
    if (view->verbose && gb_record_timed(record))
        print_times(list, record);
    fputc('\n', view->stream);
}

/* Counts one more of something that is capped, and tells whether to show it. */
static bool admit(const case_list *list, size_t *shown, size_t most, size_t *hidden) {
    bool admitted = list->view->verbose || *shown < most;
    ++*(admitted ? shown : hidden);
    return admitted;
}

/* Such a cause names no file of the set, and so would say nothing apart from its heading. */
static bool blames_program(const gb_run *run, const gb_record *record) {
    return run->solution_count && record->status != GB_STATUS_INVALID &&
           record->status != GB_STATUS_MISSING && record->status != GB_STATUS_ERROR;
}

/* As when a solution cannot be run at all. */
static bool repeats_error(const gb_run *run, const gb_record *record) {
    return run->solution_count && record > run->records && record->status == GB_STATUS_ERROR &&
           record[-1].status == GB_STATUS_ERROR && record[-1].solution == record->solution &&
           strcmp(gb_record_message(record), gb_record_message(record - 1)) == 0;
}

static void print_failure(case_list *list, const gb_record *record) {
    if (!list->view->verbose && repeats_error(list->run, record)) {
        list->hidden_failures++;
        return;
    }
    if (list->run->solution_count > 1 &&
        !admit(list, &list->failures_of_solution, MOST_FAILURES_OF_ONE_AMONG_SEVERAL,
               &list->hidden_failures))
        return;
    print_heading(list, record);
    print_cause(list, gb_record_message(record), record->name,
                blames_program(list->run, record) ? list->run->solutions[record->solution].path
                                                  : NULL);
    if (record->diff && admit(list, &list->windows, MOST_WINDOWS, &list->hidden_windows))
        cli_print_diff(list->view, record->diff);
}

static void print_other(case_list *list, const gb_record *record) {
    const char *note = gb_record_message(record);
    if (!record->updated && !list->view->verbose &&
        !(*note && admit(list, &list->notes, MOST_NOTES, &list->hidden_notes)))
        return;
    print_heading(list, record);
    cli_print_message(list->view->stream, "    ", note, record->name);
}

static void print_compile_error(const case_list *list, const gb_solution *solution) {
    cli_print_styled(list->view, CLI_BAD, "%s", gb_status_name(GB_STATUS_COMPILE_ERROR));
    cli_print_line(list->view->stream, " %s", solution->path);
    print_cause(list, solution->message, solution->path, NULL);
}

static bool failed_to_compile(const gb_run *run, const gb_record *record) {
    return record->status == GB_STATUS_COMPILE_ERROR && run->solution_count &&
           run->solutions[record->solution].message;
}

void cli_print_cases(const cli_view *view, const gb_run *run) {
    case_list list = {.view = view, .run = run, .one_file = same_file(view->stream, stderr)};
    const gb_record *end = run->records + run->record_count;
    for (const gb_record *record = run->records; record < end && !view->quiet; record++)
        if (!gb_status_failed(record->status))
            print_other(&list, record);
    cli_print_hidden(view, list.hidden_notes, "note");

    for (size_t i = 0; i < run->solution_count; i++)
        if (run->solutions[i].message)
            print_compile_error(&list, &run->solutions[i]);
    for (const gb_record *record = run->records; record < end; record++) {
        if (record > run->records && record->solution != record[-1].solution)
            list.failures_of_solution = 0;
        if (gb_status_failed(record->status) && !failed_to_compile(run, record) &&
            (!record->promised || view->verbose))
            print_failure(&list, record);
    }
    cli_print_hidden(view, list.hidden_failures, "failure");
    cli_print_hidden(view, list.hidden_windows, "picture");
}
