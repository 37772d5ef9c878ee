/* GitHub's Markdown, short enough for a job's summary. Users' text goes into code spans, where
 * nothing becomes a link, a mention or a tag. */
#include "report/report.h"

#include "base/numbers.h"
#include "report/document.h"
#include "report/figures.h"
#include "result/outcome.h"
#include "result/statistics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_TEXT = 300
};

static void write_fence(gb_sink *sink, size_t length) {
    gb_sink_puts(sink, "`");
    while (length--)
        gb_sink_puts(sink, "`");
}

/* `text` is printable. */
static void write_code(gb_sink *sink, const char *text, bool in_table) {
    size_t size = strnlen(text, LONGEST_TEXT), ticks = 0;
    while ((text[size] & 0xc0) == 0x80)
        size--;
    if (!size)
        return;
    for (size_t i = 0; i < size; i++)
        ticks = GB_MAX(ticks, strspn(text + i, "`"));
    write_fence(sink, ticks);
    gb_sink_puts(sink, ticks ? " " : "");
    for (size_t i = 0; i < size; i++) {
        gb_sink_puts(sink, in_table && text[i] == '|' ? "\\" : "");
        gb_sink_write(sink, text + i, 1);
    }
    gb_sink_printf(sink, "%s%s", text[size] ? "..." : "", ticks ? " " : "");
    write_fence(sink, ticks);
}

static void write_table(gb_sink *sink, const gb_block *table) {
    size_t rows = gb_table_rows(table), shown = GB_MIN(rows, GB_BRIEF_ROWS),
           first = table->newest_last ? rows - shown : 0;
    if (!rows)
        return;
    gb_sink_printf(sink, "\n### %s\n\n", table->text);
    for (size_t column = 0; column < table->columns; column++)
        gb_sink_printf(sink, "| %s ", table->headings[column] + 1);
    gb_sink_puts(sink, "|\n");
    for (size_t column = 0; column < table->columns; column++)
        gb_sink_puts(sink, *table->headings[column] == '>' ? "|--:" : "|---");
    gb_sink_puts(sink, "|\n");
    for (size_t row = first; row < first + shown; row++) {
        for (size_t column = 0; column < table->columns; column++) {
            gb_sink_puts(sink, column ? " | " : "| ");
            if (*table->headings[column] == '=')
                write_code(sink, gb_table_cell(table, row, column), true);
            else
                gb_sink_puts(sink, gb_table_cell(table, row, column));
        }
        gb_sink_puts(sink, " |\n");
    }
    if (shown < rows)
        gb_sink_printf(sink, "\nAnd %zu more.\n", rows - shown);
}

static bool write_block(gb_sink *sink, const gb_block *block) {
    gb_buffer line = {0};
    if (block->kind == GB_BLOCK_TABLE) {
        write_table(sink, block);
    } else if (block->kind == GB_BLOCK_CHART) {
        gb_append_sparkline(&line, block);
        if (line.size)
            gb_sink_printf(sink, "\n%s: `%s`\n", block->text, line.data);
    } else if (block->kind == GB_BLOCK_TEXT) {
        gb_sink_printf(sink, "\n%s\n", block->text);
    } else {
        gb_sink_puts(sink, block->kind == GB_BLOCK_WARNING ? "\nWarning: " : "\n");
        write_code(sink, block->text, false);
        gb_sink_puts(sink, "\n");
    }
    bool whole = !line.failed;
    gb_buffer_free(&line);
    return whole;
}

bool gb_write_markdown(gb_sink *sink, const gb_run *run, const char *headline,
                       const gb_document *document, gb_error *error) {
    static const char *const headings[] = {"=Reason", NULL};
    /* A stored report's command may be any text. */
    bool is_word = !run->command[strspn(run->command, "abcdefghijklmnopqrstuvwxyz")];
    gb_sink_printf(sink, "## gridbatch %s %s\n\n**%s**\n", is_word ? run->command : "report",
                   run->outcome.passed ? "passed" : "failed", headline);
    gb_document reasons = {0};
    gb_document_table(&reasons, "Why", headings, false);
    for (const gb_reason *reason = run->outcome.reasons; reason; reason = reason->next)
        gb_document_cell(&reasons, "%s", reason->message);
    bool whole = !reasons.failed && !document->failed && write_block(sink, reasons.first);
    for (const gb_block *block = document->first; whole && block; block = block->next)
        whole = write_block(sink, block);
    gb_document_free(&reasons);
    return whole || gb_fail_memory(error);
}

static void add_figures(gb_document *document, const gb_run *run, const gb_statistics *statistics) {
    static const char *const headings[] = {">Cases",   ">Failed",      ">Wall time",
                                           ">Cases/s", ">Cells/s",     ">Median case",
                                           ">Threads", ">Peak memory", NULL};
    gb_document_table(document, "Figures", headings, false);
    gb_document_cell(document, "%zu", statistics->tally.cases);
    gb_document_cell(document, "%zu", statistics->tally.failed);
    gb_document_cell(document, "%s", gb_duration(run->wall_ns).text);
    gb_document_cell(document, "%s", gb_amount(statistics->cases_per_second).text);
    gb_document_cell(document, "%s", gb_amount(statistics->cells_per_second).text);
    gb_document_cell(document, "%s", gb_duration(statistics->p50_ns).text);
    gb_document_cell(document, "%u", run->machine.threads);
    gb_document_cell(document, "%s", gb_size(run->peak_memory_bytes).text);
}

static void add_solution(gb_document *document, const gb_solution *solution,
                         const gb_standing *standing, bool broken) {
    const gb_tally *tally = &standing->tally;
    char skipped[40] = "";
    if (tally->by_status[GB_STATUS_SKIPPED])
        snprintf(skipped, sizeof skipped, ", %zu skipped", tally->by_status[GB_STATUS_SKIPPED]);
    gb_document_cell(document, "%s", solution->path);
    gb_document_cell(document, "%s%s", gb_status_name(standing->status),
                     broken ? ", **promise broken**" : "");
    gb_document_cell(document, "%zu/%zu%s", tally->by_status[GB_STATUS_OK], tally->cases, skipped);
    gb_document_cell(document, "%s",
                     standing->slowest ? gb_duration(standing->slowest_ns).text : "");
}

/* The table is cut short, so those that broke a promise come first. */
static void add_solutions(gb_document *document, const gb_run *run, const gb_standing *standings) {
    static const char *const headings[] = {"=Solution", " Verdict", ">Ok", ">Slowest", NULL};
    gb_document_table(document, "Solutions", headings, false);
    for (int broken = true; broken >= false; broken--)
        for (size_t i = 0; i < run->solution_count; i++)
            if (gb_solution_breaks_promise(run, i) == broken)
                add_solution(document, &run->solutions[i], &standings[i], broken);
}

/* Those that fail the run, or the others. */
static void add_failures(gb_document *document, const gb_run *run, const char *title,
                         bool failing) {
    static const char *const headings[] = {"=Case", " Status", "=Cause", NULL};
    gb_document_table(document, title, headings, false);
    for (const gb_record *record = run->records; record < run->records + run->record_count;
         record++) {
        if (!gb_status_failed(record->status) || gb_record_fails_run(run, record) != failing)
            continue;
        if (run->solution_count > 1)
            gb_document_cell(document, "%s (%s)", record->name,
                             run->solutions[record->solution].path);
        else
            gb_document_cell(document, "%s", record->name);
        gb_document_cell(document, "%s", gb_status_name(record->status));
        gb_document_cell(document, "%s", gb_record_message(record));
    }
}

bool gb_write_markdown_report(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_run *run = subject;
    gb_statistics statistics;
    gb_standing *standings =
        gb_run_statistics(run, &statistics, error) ? gb_run_standings(run, error) : NULL;
    if (!standings)
        return false;
    gb_document document = {0};
    gb_describe_run(&document, run);
    if (run->checks.sandbox)
        gb_document_say(&document, GB_BLOCK_QUOTE, "sandbox: %s", run->checks.sandbox);
    add_figures(&document, run, &statistics);
    if (*gb_starvation(&statistics).text)
        gb_document_say(&document, GB_BLOCK_TEXT, "%s", gb_starvation(&statistics).text);
    gb_describe_problems(&document, run);
    add_solutions(&document, run, standings);
    add_failures(&document, run, "Failures", true);
    add_failures(&document, run,
                 run->checks.promises ? "Promised failures" : "Failures under --expect", false);
    bool written = gb_write_markdown(sink, run, run->outcome.headline, &document, error);
    gb_document_free(&document);
    free(standings);
    return written;
}
