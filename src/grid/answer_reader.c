#include "grid/case_reader.h"

#include <stdio.h>
#include <string.h>

/* How many bytes a text may hold beside its cells and line ends. */
enum {
    BASE_ALLOWANCE = 16 << 20,
    ALLOWANCE_PER_ROW = 128
};

typedef struct reader {
    gb_scanner scanner;
    const gb_format *format;
    gb_answer *answer;
    gb_flaw *flaw;
    uint64_t spare; /* what is left of the allowance */
} reader;

/* Keeps the first flaw. A NULL `what` is the next character. */
static void note_flaw(reader *r, uint32_t row, uint32_t col, const char *what) {

    if (r->flaw->found)
        return;
    r->flaw->found = true;
    r->flaw->row = row;
    r->flaw->col = col;
    if (what)
        snprintf(r->flaw->what, sizeof r->flaw->what, "%s", what);
    else
        gb_scan_describe(&r->scanner, r->flaw->what, sizeof r->flaw->what);
}

/* Once the allowance is spent, the text counts as ended. */
static int peek(reader *r) {
    return r->spare ? gb_scan_peek(&r->scanner) : GB_SCAN_END;
}

/* Skips what lies outside the grid: the rest of a line, or with `to_end` of the text. */
static void skip_excess(reader *r, uint32_t row, uint32_t col, bool to_end) {
    bool ends_in_lf = peek(r) == '\n' && *r->scanner.source->next == '\n';
    r->flaw->untidy |= to_end ? gb_source_available(r->scanner.source) > 0 : !ends_in_lf;
    size_t kept = r->flaw->found ? SIZE_MAX : 0;
    for (int next; (next = peek(r)) != GB_SCAN_END; r->spare--) {
        if (next != ' ' && next != '\n') {
            note_flaw(r, row, col, NULL);
            r->flaw->excess++;
        }
        if (r->flaw->found && next == '\n')
            kept = SIZE_MAX;
        if (r->flaw->found && kept < sizeof r->flaw->beyond - 1)
            r->flaw->beyond[kept++] = (char)(next >= ' ' && next <= '~' ? next : '?');
        gb_scan_take(&r->scanner, next);
        if (next == '\n' && !to_end)
            return;
        row += next == '\n';
        col = next == '\n' ? 1 : col + 1;
    }
    if (!r->spare) {
        note_flaw(r, row, col, "far more text than an answer holds");
        r->flaw->excess += !r->flaw->excess;
    }
}

static void read_header(reader *r) {
    uint32_t col = 1;
    for (const char *due = r->format->answer_header; *due; due++, col++) {
        if (peek(r) != *due) {
            note_flaw(r, 0, col, NULL);
            break;
        }
        gb_scan_take(&r->scanner, *due);
    }
    skip_excess(r, 0, col, false);
}

/* Most answers never need the high plane, so it is made only when one does. */
static bool need_high(reader *r) {
    gb_answer *answer = r->answer;
    if (answer->has_high)
        return true;
    if (!gb_plane_resize(&answer->high, answer->low.rows, answer->low.cols, r->scanner.error))
        return false;
    gb_plane_fill(&answer->high, false);
    return answer->has_high = true;
}

static unsigned code_of(const gb_format *format, int character) {
    for (unsigned code = 0; code < 4 && character != '?'; code++)
        if (character == format->answer_cells[code])
            return code;
    return GB_CODE_FOREIGN;
}

static void mark_absent(gb_plane *high, uint32_t row, uint32_t col) {
    uint64_t *words = gb_plane_row(high, row);
    words[col / 64] |= UINT64_MAX << col % 64;
    for (size_t word = col / 64 + 1; word < high->stride; word++)
        words[word] = UINT64_MAX;
    words[high->stride - 1] &= gb_plane_tail_mask(high);
}

static bool read_row(reader *r, uint32_t row) {
    gb_answer *answer = r->answer;
    size_t row_bytes = answer->low.stride * sizeof(uint64_t);
    uint64_t *low = memset(gb_plane_row(&answer->low, row), 0, row_bytes);
    if (answer->has_high)
        memset(gb_plane_row(&answer->high, row), 0, row_bytes);
    for (uint32_t col = 0; col < answer->low.cols; col++) {
        int next = peek(r);
        unsigned code = code_of(r->format, next);
        if (code == GB_CODE_FOREIGN)
            note_flaw(r, row + 1, col + 1, NULL);
        if (code > 1 && !need_high(r))
            return false;
        if (next == '\n' || next == GB_SCAN_END) {
            mark_absent(&answer->high, row, col);
            break;
        }
        low[col / 64] |= (uint64_t)(code & 1) << col % 64;
        if (code > 1)
            gb_plane_set(&answer->high, row, col, true);
        gb_scan_take(&r->scanner, next);
    }
    skip_excess(r, row + 1, answer->low.cols + 1, false);
    return true;
}

/* Returns how many of the offered rows were clean. */
static size_t pack_rows(reader *r, const gb_kernels *kernels, gb_text_rows offer, uint32_t row) {
    const char *text = r->scanner.source->next, *cells = r->format->answer_cells;
    uint64_t *low = gb_plane_row(&r->answer->low, row);
    if (r->answer->has_high && cells[3] != '?')
        return kernels->pack_codes(text, offer, cells, low, gb_plane_row(&r->answer->high, row));
    return kernels->pack(text, offer, cells, low);
}

/* Takes clean rows, or failing that one whose cells are clean. Returns how many. */
static size_t take_clean_rows(reader *r, const gb_kernels *kernels, uint32_t row) {
    gb_scanner *scanner = &r->scanner;
    const gb_plane *low = &r->answer->low;
    if (!r->spare)
        return 0;
    gb_text_rows offer = gb_scan_offer_rows(scanner, low->rows - row, low->cols);
    size_t taken = pack_rows(r, kernels, offer, row);
    gb_scan_take_rows(scanner, offer, taken);
    if (taken || !offer.rows || !pack_rows(r, kernels, (gb_text_rows){1, low->cols, ""}, row))
        return taken;
    scanner->source->next += low->cols;
    skip_excess(r, row + 1, low->cols + 1, false);
    return 1;
}

bool gb_read_answer(gb_source *source, const gb_kernels *kernels, const gb_grid *grid,
                    gb_answer *answer, gb_flaw *flaw, gb_error *error) {
    uint32_t rows = grid->cells.rows;
    reader r = {gb_scan_begin(source, error), grid->format, answer, flaw,
                BASE_ALLOWANCE + (uint64_t)rows * ALLOWANCE_PER_ROW};
    *flaw = (gb_flaw){0};
    answer->has_high = false;
    if (!gb_plane_resize(&answer->low, rows, grid->cells.cols, error))
        return false;
    if (grid->format->answer_header)
        read_header(&r);
    for (uint32_t row = 0; row < rows && !r.scanner.failed;) {
        size_t taken = take_clean_rows(&r, kernels, row);

        if (!taken && !read_row(&r, row))
            return false;
        row += taken ? (uint32_t)taken : 1;
    }
    skip_excess(&r, rows + 1, 1, true);
    return !r.scanner.failed;
}
