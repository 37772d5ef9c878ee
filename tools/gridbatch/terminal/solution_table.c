#include "terminal/views.h"

#include "base/numbers.h"
#include "result/outcome.h"
#include "result/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 40, /* without --verbose */
    MOST_WORD_COLUMNS = 5,
    MOST_LETTER_COLUMNS = 20,
    WORD_WIDTH = 14
};

static const char letters[GB_STATUS_COUNT + 1] = ".WI?ETMOCB-";

static bool any_failed(const gb_verdict_table *table, size_t item) {
    for (size_t solution = 0; solution < table->solution_count; solution++) {
        const gb_record *record = gb_verdict_at(table, item, solution);
        if (record && gb_status_failed(record->status) && record->status != GB_STATUS_COMPILE_ERROR)
            return true;
    }
    return false;
}

/* A failure that a package promised, or that --expect asked for, is no bad news. */
static bool is_foreseen(const gb_run *run, const gb_record *record) {
    return gb_status_failed(record->status) &&
           (run->checks.promises ? record->promised : run->checks.expected >> record->status & 1);
}

static const char *style_of(const gb_run *run, const gb_record *record) {
    return is_foreseen(run, record) ? CLI_FAINT : cli_status_style(record->status);
}

static void print_cell(const cli_view *view, const gb_run *run, const gb_record *record,
                       bool words) {
    gb_status status = record ? record->status : GB_STATUS_SKIPPED;
    const char *style = record ? style_of(run, record) : cli_status_style(status);
    if (!words)
        cli_print_styled(view, style, "%-4c", letters[status]);
    else if (status == GB_STATUS_OK)
        cli_print_styled(view, style, "ok %-*s", WORD_WIDTH - 3, gb_duration(record->cpu_ns).text);
    else
        cli_print_styled(view, style, "%-*s", WORD_WIDTH, gb_status_name(status));
}

/* The columns from `first` to `end`. A long table keeps only the cases that tell solutions apart.
 */
static void print_block(const cli_view *view, const gb_run *run, const gb_verdict_table *table,
                        size_t first, size_t end, bool words) {
    for (size_t solution = first; solution < end; solution++)
        cli_print_styled(view, CLI_FAINT, "#%-*zu", words ? WORD_WIDTH - 1 : 3, solution + 1);
    cli_print_styled(view, CLI_FAINT, "case");
    fputc('\n', view->stream);
    bool whole = view->verbose || table->case_count <= MOST_ROWS;
    size_t shown = 0;
    for (size_t item = 0; item < table->case_count; item++) {
        if (!whole && (shown == MOST_ROWS || !any_failed(table, item)))
            continue;
        for (size_t solution = first; solution < end; solution++)
            print_cell(view, run, gb_verdict_at(table, item, solution), words);
        cli_print_line(view->stream, "%s", table->names[item]);
        shown++;
    }
    cli_print_hidden(view, table->case_count - shown, "case");
}

static void print_legend(const cli_view *view, const gb_run *run) {
    bool occurs[GB_STATUS_COUNT] = {false};
    for (size_t i = 0; i < run->record_count; i++)
        occurs[run->records[i].status] = true;
    cli_print_styled(view, CLI_FAINT, "key:");
    for (gb_status status = 0; status < GB_STATUS_COUNT; status++)
        if (occurs[status])
            cli_print_styled(view, CLI_FAINT, "  %c %s", letters[status], gb_status_name(status));
    fputc('\n', view->stream);
}

static bool print_verdicts(const cli_view *view, const gb_run *run, gb_error *error) {
    gb_verdict_table table;
    if (!gb_verdict_table_make(&table, run, error))
        return false;
    size_t count = run->solution_count;
    bool words = count <= MOST_WORD_COLUMNS;
    for (size_t first = 0; first < count; first += MOST_LETTER_COLUMNS) {
        fputc('\n', view->stream);
        print_block(view, run, &table, first, GB_MIN(first + MOST_LETTER_COLUMNS, count), words);
    }
    if (!words)
        print_legend(view, run);
    fputc('\n', view->stream);
    gb_verdict_table_free(&table);
    return true;
}

/* A group's verdict is its first failure. */
static void print_groups(const cli_view *view, const gb_run *run, size_t solution) {
    const gb_record *end = run->records + run->record_count;
    bool any = false;
    for (const gb_record *first = run->records, *next; first < end; first = next) {
        const gb_record *deciding = first;
        for (next = first; next < end && next->solution == first->solution &&
                           (next->group == first->group ||
                            (next->group && first->group && !strcmp(next->group, first->group)));
             next++)
            if (!gb_status_failed(deciding->status) && next->status != GB_STATUS_OK)
                deciding = next;
        if (first->solution != solution || !first->group || !gb_record_ran(first))
            continue;
        cli_print_safely(view->stream, "%s%s ", any ? ", " : "      ", first->group);
        cli_print_styled(view, style_of(run, deciding), "%s", gb_status_name(deciding->status));
        any = true;
    }
    fputs(any ? "\n" : "", view->stream);
}

static const char *standing_style(const gb_run *run, size_t index, const gb_standing *standing) {
    size_t foreseen = 0;
    for (const gb_record *record = run->records; record < run->records + run->record_count;
         record++)
        foreseen += record->solution == index && is_foreseen(run, record);
    bool is_fine =
        foreseen && foreseen == standing->tally.failed && !gb_solution_breaks_promise(run, index);
    return is_fine ? CLI_FAINT : cli_status_style(standing->status);
}

/* Users' texts come last, where their width on the screen cannot upset the columns. */
static void print_standing(const cli_view *view, const gb_run *run, size_t index,
                           const gb_standing *standing, bool any_skipped) {
    char passed[48];
    snprintf(passed, sizeof passed, "%zu/%zu", standing->tally.by_status[GB_STATUS_OK],
             standing->tally.cases);
    fprintf(view->stream, "#%-3zu", index + 1);
    cli_print_styled(view, standing_style(run, index, standing), "%-*s", WORD_WIDTH,
                     gb_status_name(standing->status));
    fprintf(view->stream, "%9s", passed);
    if (any_skipped)
        fprintf(view->stream, "%9zu", standing->tally.by_status[GB_STATUS_SKIPPED]);
    if (standing->slowest)
        fprintf(view->stream, "%9s%7.0f%%%9s", gb_duration(standing->slowest_ns).text,
                floor(100 * gb_standing_margin(standing, &run->limits)),
                gb_size(standing->peak_memory_bytes).text);
    else
        fprintf(view->stream, "%9s%8s%9s", "-", "-", "-");
    cli_print_safely(view->stream, "  %s", run->solutions[index].path);
    if (standing->slowest)
        cli_print_safely(view->stream, " (%s)", standing->slowest->name);
    fputc('\n', view->stream);
}

bool cli_print_solutions(const cli_view *view, const gb_run *run, gb_error *error) {
    if (run->solution_count > 1 && !print_verdicts(view, run, error))
        return false;
    gb_standing *standings = gb_run_standings(run, error);
    if (!standings)
        return false;
    bool any_skipped = false;
    for (size_t i = 0; i < run->solution_count; i++)
        any_skipped |= standings[i].tally.by_status[GB_STATUS_SKIPPED] > 0;
    cli_print_styled(view, CLI_FAINT, "    %-*s%9s%s%9s%8s%9s  solution (slowest case)", WORD_WIDTH,
                     "verdict", gb_run_is_unverified(run) ? "solved" : "passed",
                     any_skipped ? "  skipped" : "", "slowest", "margin", "memory");
    fputc('\n', view->stream);
    for (size_t i = 0; i < run->solution_count; i++) {
        print_standing(view, run, i, &standings[i], any_skipped);
        print_groups(view, run, i);
    }
    cli_print_styled(view, CLI_FAINT, "    limits: %s CPU, %s memory, %s output",
                     gb_duration(run->limits.time_ns).text, gb_size(run->limits.memory_bytes).text,
                     gb_size(run->limits.output_bytes).text);
    fputs("\n\n", view->stream);
    free(standings);
    return true;
}
