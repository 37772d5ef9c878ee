#include "problem/plugin/byte_cells.h"

#include "base/numbers.h"
#include "grid/scanner.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_EXCESS = 16 << 20 /* characters outside the grid that are read */
};

typedef struct comparison {
    gb_scanner scanner;
    const gb_byte_grid *input, *own;
    gb_role role;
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
static bool open_window(comparison *self, uint32_t row, uint32_t col) {
    gb_diff *diff = self->verdict->diff =
        gb_diff_around(row + 1, col + 1, self->own->rows, self->own->cols);
    for (uint32_t i = 0; diff && i < diff->height * diff->width; i++) {
        uint32_t at_row = diff->top - 1 + i / diff->width,
                 at_col = diff->left - 1 + i % diff->width;
        diff->input[i] = cell_at(self->input, at_row, at_col);
        diff->expected[i] = diff->actual[i] = cell_at(self->own, at_row, at_col);
    }
    gb_scan_describe(&self->scanner, self->found, sizeof self->found);
    return diff || gb_fail_memory(self->scanner.error);
}

/* `next` is what the text has there. Places count from 0. */
static bool note_wrong_cell(comparison *self, uint32_t row, uint32_t col, int next) {
    if (!self->verdict->diff && !open_window(self, row, col))
        return false;
    gb_diff *diff = self->verdict->diff;
    diff->count++;
    self->verdict->malformed |=
        row >= self->own->rows || col >= self->own->cols || shown(next) != next;
    row -= diff->top - 1;
    col -= diff->left - 1;
    if (row < diff->height && col < diff->width)
        (self->role == GB_ROLE_EXPECTED ? diff->expected : diff->actual)[row * diff->width + col] =
            shown(next);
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

static void explain(const comparison *self) {
    const gb_diff *diff = self->verdict->diff;
    char own[32];
    if (diff->row > self->own->rows || diff->col > self->own->cols)
        snprintf(own, sizeof own, "the end of the %s",
                 diff->row > self->own->rows ? "file" : "line");
    else
        snprintf(own, sizeof own, "'%c'", cell_at(self->own, diff->row - 1, diff->col - 1));
    bool is_expected = self->role == GB_ROLE_EXPECTED;
    gb_error_set(&self->verdict->reason, GB_ERROR_CONTENT, diff->row, diff->col,
                 "row %" PRIu32 ", column %" PRIu32 ": expected %s, got %s; %" PRIu64 " %s",
                 diff->row, diff->col, is_expected ? self->found : own,
                 is_expected ? own : self->found, diff->count,
                 diff->count == 1 ? "cell differs" : "cells differ");
}

bool gb_judge_byte_cells(const gb_byte_grid *input, const gb_byte_grid *own, gb_source *source,
                         gb_role role, gb_verdict *verdict, gb_error *error) {
    comparison self = {gb_scan_begin(source, error), input, own, role, verdict, "", 0};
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
        explain(&self);
    return true;
}
