#include "terminal/views.h"

#include "base/numbers.h"

#include <assert.h>
#include <string.h>

enum {
    MOST_COLUMNS = 16,
    WIDEST_COLUMN = 40 /* a longer text pushes the rest of its row along */
};

static int characters_in(const char *text) {
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

/* Row -1 holds the headings. */
static const char *text_at(const gb_block *table, ptrdiff_t row, size_t column) {
    return row < 0 ? table->headings[column] + 1 : gb_table_cell(table, (size_t)row, column);
}

static gb_tone tone_at(const gb_block *table, ptrdiff_t row, size_t column) {
    if (row < 0 || *table->headings[column] != ' ')
        return GB_TONE_PLAIN;
    const gb_toned_word *known = gb_toned_words;
    while (known->word && strcmp(known->word, text_at(table, row, column)) != 0)
        known++;
    return known->tone;
}

static void print_toned(const cli_view *view, gb_tone tone, const char *printable) {
    static const char *const styles[] = {
        [GB_TONE_GOOD] = CLI_GOOD, [GB_TONE_NOTABLE] = CLI_NOTABLE, [GB_TONE_BAD] = CLI_BAD};
    if (tone == GB_TONE_PLAIN)
        fputs(printable, view->stream);
    else
        cli_print_styled(view, styles[tone], "%s", printable);
}

static void print_row(const cli_view *view, const gb_block *table, ptrdiff_t row,
                      const int *widths) {
    int owed = 0; /* blanks, which wait for the next text so that no line ends in them */
    for (size_t column = 0; column < table->columns; column++) {
        const char *text = text_at(table, row, column);
        int gap = GB_MAX(widths[column] - characters_in(text), 0);
        bool right = *table->headings[column] == '>';
        owed += 2 + (right ? gap : 0);
        if (*text) {
            fprintf(view->stream, "%*s", owed, "");
            print_toned(view, tone_at(table, row, column), text);
            owed = 0;
        }
        owed += right ? 0 : gap;
    }
    fputc('\n', view->stream);
}

/* A row that fails is always shown, and under --quiet no other. */
static bool is_shown(const cli_view *view, const gb_block *table, ptrdiff_t row) {
    for (size_t column = 0; column < table->columns; column++)
        if (tone_at(table, row, column) == GB_TONE_BAD)
            return true;
    ptrdiff_t place = table->newest_last ? (ptrdiff_t)gb_table_rows(table) - 1 - row : row;
    return !view->quiet && (view->verbose || place < GB_BRIEF_ROWS);
}

static void print_table(const cli_view *view, const gb_block *table) {
    assert(table->columns <= MOST_COLUMNS);
    ptrdiff_t rows = (ptrdiff_t)gb_table_rows(table), shown = 0;
    int widths[MOST_COLUMNS] = {0};
    for (ptrdiff_t row = -1; row < rows; row++) {
        if (row >= 0 && !is_shown(view, table, row))
            continue;
        shown += row >= 0;
        for (size_t column = 0; column < table->columns; column++)
            widths[column] = GB_MAX(
                widths[column], GB_MIN(characters_in(text_at(table, row, column)), WIDEST_COLUMN));
    }
    if (!shown)
        return;
    fprintf(view->stream, "%s:\n", table->text);
    for (ptrdiff_t row = -1; row < rows; row++)
        if (row < 0 || is_shown(view, table, row))
            print_row(view, table, row, widths);
    cli_print_hidden(view, view->quiet ? 0 : (size_t)(rows - shown), "row");
}

static void print_chart(const cli_view *view, const gb_block *chart) {
    gb_buffer line = {0};
    gb_append_sparkline(&line, chart);
    if (line.size)
        fprintf(view->stream, "%-12s %s\n", chart->text, line.data);
    gb_buffer_free(&line);
}

void cli_print_document(const cli_view *view, const gb_document *document) {
    for (const gb_block *block = document->first; block && !document->failed; block = block->next) {
        if (block->kind == GB_BLOCK_WARNING)
            cli_warn("warning: %s", block->text);
        else if (block->kind == GB_BLOCK_TABLE)
            print_table(view, block);
        else if (block->kind == GB_BLOCK_CHART && !view->quiet)
            print_chart(view, block);
        else if (!view->quiet)
            fprintf(view->stream, "%s\n", block->text);
    }
}

void cli_print_finding(const cli_view *view, const gb_study *study) {
    if (view->quiet && gb_study_tone(study) != GB_TONE_BAD)
        return;
    print_toned(view, gb_study_tone(study), gb_study_headline(study).text);
    fputs(".\n", view->stream);
    for (const gb_reason *reason = study->run.outcome.reasons; reason; reason = reason->next)
        if (!gb_study_tells(study, reason))
            cli_print_message(view->stream, "  ", reason->message, "\n");
}
