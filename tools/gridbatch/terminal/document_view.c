#include "terminal/summary.h"

#include "base/numbers.h"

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

static void print_row(const cli_view *view, const gb_block *table, ptrdiff_t row,
                      const int *widths) {
    for (size_t column = 0; column < table->columns; column++) {
        const char *text = text_at(table, row, column);
        int gap = GB_MAX(widths[column] - characters_in(text), 0);
        bool right = *table->headings[column] == '>';
        fprintf(view->stream, "  %*s%s%*s", right ? gap : 0, "", text,
                right || column + 1 == table->columns ? 0 : gap, "");
    }
    fputc('\n', view->stream);
}

static void print_table(const cli_view *view, const gb_block *table) {
    ptrdiff_t rows = (ptrdiff_t)gb_table_rows(table),
              shown = view->verbose ? rows : GB_MIN(rows, 2 * (ptrdiff_t)GB_BRIEF_ROWS);
    ptrdiff_t first = table->newest_last ? rows - shown : 0;
    if (!rows)
        return;
    int widths[MOST_COLUMNS] = {0};
    for (size_t column = 0; column < table->columns; column++) {
        widths[column] = characters_in(text_at(table, -1, column));
        for (ptrdiff_t row = first; row < first + shown; row++)
            widths[column] = GB_MAX(
                widths[column], GB_MIN(characters_in(text_at(table, row, column)), WIDEST_COLUMN));
    }
    fprintf(view->stream, "%s:\n", table->text);
    print_row(view, table, -1, widths);
    for (ptrdiff_t row = first; row < first + shown; row++)
        print_row(view, table, row, widths);
    cli_print_hidden(view, (size_t)(rows - shown), "row");
}

void cli_print_document(const cli_view *view, const gb_document *document) {
    for (const gb_block *block = document->first; block && !document->failed; block = block->next) {
        gb_buffer line = {0};
        if (block->kind == GB_BLOCK_TABLE)
            print_table(view, block);
        else if (block->kind == GB_BLOCK_TEXT)
            fprintf(view->stream, "%s\n", block->text);
        else if (block->kind == GB_BLOCK_CHART)
            gb_append_sparkline(&line, block);
        if (line.size)
            fprintf(view->stream, "%s: %s\n", block->text, line.data);
        gb_buffer_free(&line);
    }
}
