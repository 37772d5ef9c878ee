#include "problem/plugin/spans.h"

#include "grid/scanner.h"

#include <stdlib.h>

enum {
    MOST_EXCESS = 16 << 20 /* characters outside the grid that are read */
};

typedef struct comparison {
    gb_scanner scanner;
    const gb_byte_grid *own;
    gb_diff_grids grids;
    gb_verdict *verdict;
    char found[48]; /* at the first wrong cell */
    uint64_t outside;
} comparison;

static char shown(int character) {
    return (char)(character >= ' ' && character <= '~' ? character : '?');
}

static char cell_at(const gb_byte_grid *grid, uint32_t row, uint32_t col) {
    return (char)(row < grid->rows && col < grid->cols ? shown(gb_byte_row(grid, row)[col]) : ' ');
}

/* Up to the first wrong cell the text is the own answer, so both sides start as that. */
static gb_diff_cell window_cell(const void *context, uint32_t row, uint32_t col) {
    const comparison *self = context;
    char own = cell_at(self->own, row, col);
    return (gb_diff_cell){.input = ' ', .own = own, .judged = own};
}

/* `next` is what the text has there. Places count from 0. */
static bool note_wrong_cell(comparison *self, uint32_t row, uint32_t col, int next) {
    gb_verdict *verdict = self->verdict;
    if (!verdict->diff) {
        gb_scan_describe(&self->scanner, self->found, sizeof self->found);
        verdict->diff = gb_diff_around(&self->grids, row + 1, col + 1, "");
    }
    if (!verdict->diff)
        return gb_fail_memory(self->scanner.error);
    verdict->diff->count++;
    verdict->malformed |= row >= self->own->rows || col >= self->own->cols || shown(next) != next;
    gb_diff_put(verdict->diff, self->grids.role, row, col, shown(next));
    return true;
}

/* A line that has ended goes on with blanks, and so does the grid. */
static bool compare_line(comparison *self, uint32_t row) {
    gb_scanner *scanner = &self->scanner;
    uint32_t cols = row < self->own->rows ? self->own->cols : 0;
    for (uint32_t col = 0; self->outside < MOST_EXCESS; col++) {
        int next = gb_scan_peek(scanner);
        bool ended = next == '\n' || next == GB_SCAN_END;
        if ((ended ? ' ' : next) != (col < cols ? gb_byte_row(self->own, row)[col] : ' ') &&
            !note_wrong_cell(self, row, col, next))
            return false;
        self->outside += col >= cols && !(ended && cols);
        if (!ended || (col >= cols && next == '\n'))
            gb_scan_take(scanner, next);
        if (ended && col >= cols)
            return true;
    }
    return self->verdict->diff || note_wrong_cell(self, row, cols, '?');
}

static bool skip_equal_row(comparison *self, uint32_t row) {
    gb_scanner *scanner = &self->scanner;
    gb_text_rows offer = gb_scan_offer_rows(scanner, 1, self->own->cols);
    const char *text = scanner->source->next;
    bool equal = offer.rows && memcmp(text, gb_byte_row(self->own, row), offer.cols) == 0 &&
                 memcmp(text + offer.cols, offer.line_end, strlen(offer.line_end)) == 0;
    gb_scan_take_rows(scanner, offer, equal);
    return equal;
}

bool gb_judge_byte_cells(const gb_byte_grid *own, gb_source *source, gb_role role,
                         gb_verdict *verdict, gb_error *error) {
    comparison self = {.scanner = gb_scan_begin(source, error),
                       .own = own,
                       .verdict = verdict,
                       .grids = {.rows = own->rows,
                                 .cols = own->cols,
                                 .role = role,
                                 .cell = window_cell,
                                 .context = &self}};
    bool fine = true;
    for (uint32_t row = 0; fine && (self.outside < MOST_EXCESS || !verdict->diff) &&
                           (row < own->rows || gb_scan_peek(&self.scanner) != GB_SCAN_END);
         row++)
        fine = (row < own->rows && skip_equal_row(&self, row)) || compare_line(&self, row);
    if (!fine || self.scanner.failed) {
        free(verdict->diff);
        verdict->diff = NULL;
        return false;
    }
    verdict->right = !verdict->diff;
    if (verdict->diff)
        gb_diff_explain(verdict->diff, &self.grids, self.found, &verdict->reason);
    return true;
}
