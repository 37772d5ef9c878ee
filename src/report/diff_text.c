#include "report/report.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    PANELS = 3,
    MIN_PANEL_WIDTH = 8, /* fits "expected", and a column's number */
    GAP = 2
};

typedef struct layout {
    const gb_diff *diff;
    int digits; /* of a row's number */
    int pitch;  /* from one panel to the next */
    const char *mark, *unmark;
} layout;

static void end_line(gb_buffer *text) {
    while (text->size && text->data[text->size - 1] == ' ')
        text->size--;
    gb_buffer_append(text, "\n", 1);
}

static void append_across(gb_buffer *text, const layout *at, const char *first, const char *second,
                          const char *third) {
    gb_buffer_printf(text, "%*s%-*s%-*s%s", at->digits + 5, "", at->pitch, first, at->pitch, second,
                     third);
    end_line(text);
}

/* Each number starts above its column: the first, then every tenth that there is room for. */
static void append_ruler(gb_buffer *text, const layout *at) {
    char ruler[2 * GB_DIFF_MAX_SIDE];
    int used = snprintf(ruler, sizeof ruler, "%" PRIu32, at->diff->left);
    for (int offset = 1; offset < (int)at->diff->width; offset++) {
        uint64_t col = (uint64_t)at->diff->left + (uint64_t)offset;
        int end = offset + snprintf(NULL, 0, "%" PRIu64, col);
        if (col % 10 == 0 && offset > used && end < at->pitch)
            used +=
                snprintf(ruler + used, sizeof ruler - (size_t)used, "%*" PRIu64, end - used, col);
    }
    append_across(text, at, ruler, ruler, ruler);
}

static bool is_wrong(const gb_diff *diff, uint32_t row, uint32_t col) {
    size_t cell = (size_t)row * diff->width + col;
    return (diff->top + row == diff->row && diff->left + col == diff->col) ||
           (!diff->by_checker && diff->expected[cell] != diff->actual[cell]);
}

static void append_row(gb_buffer *text, const layout *at, uint32_t row) {
    const gb_diff *diff = at->diff;
    const char *panels[PANELS] = {diff->input, diff->expected, diff->actual};
    bool any_wrong = diff->top + row == diff->row;
    for (uint32_t col = 0; col < diff->width; col++)
        any_wrong |= is_wrong(diff, row, col);
    gb_buffer_printf(text, "  %c %*" PRIu32 " ", any_wrong ? '>' : ' ', at->digits,
                     diff->top + row);
    for (size_t panel = 0; panel < PANELS; panel++) {
        for (uint32_t col = 0; col < diff->width; col++) {
            const char *cell = &panels[panel][row * diff->width + col];
            if (is_wrong(diff, row, col))
                gb_buffer_printf(text, "%s%c%s", at->mark, *cell, at->unmark);
            else
                gb_buffer_append(text, cell, 1);
        }
        gb_buffer_printf(text, "%*s", at->pitch - (int)diff->width, "");
    }
    end_line(text);
}

static void append_caret(gb_buffer *text, const layout *at) {
    uint32_t offset = at->diff->col - at->diff->left;
    if (offset > at->diff->width)
        return;
    char caret[GB_DIFF_MAX_SIDE + 2] = {0};
    memset(caret, ' ', offset);
    caret[offset] = '^';
    append_across(text, at, caret, caret, caret);
}

bool gb_append_diff(gb_buffer *text, const gb_diff *diff, const char *mark, const char *unmark) {
    layout at = {.diff = diff,
                 .digits = snprintf(NULL, 0, "%" PRIu32, diff->top + diff->height - 1),
                 .pitch = GB_MAX((int)diff->width, MIN_PANEL_WIDTH) + GAP,
                 .mark = mark,
                 .unmark = unmark};
    append_across(text, &at, "input", "expected", "actual");
    append_ruler(text, &at);
    for (uint32_t row = 0; row < diff->height; row++)
        append_row(text, &at, row);
    append_caret(text, &at);
    size_t cells = (size_t)diff->height * diff->width;
    if (memchr(diff->expected, '?', cells) || memchr(diff->actual, '?', cells))
        gb_buffer_printf(text, "%*s? is an absent cell, or a character that is no cell\n",
                         at.digits + 5, "");
    return !text->failed;
}
