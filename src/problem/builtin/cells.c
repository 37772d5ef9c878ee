#include "problem/builtin/cells.h"

#include "base/numbers.h"
#include "grid/answer_reader.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* What makes a cell of an answer wrong. */
typedef enum test {
    DIFFERS,
    IS_FOREIGN,
    FAILS_CHECK
} test;

typedef struct wrong_cells {
    uint64_t count;
    uint32_t row, col; /* the first, from 1 */
} wrong_cells;

static void toggle_high(const gb_answer *answer, uint32_t row, size_t word, uint64_t *bits) {
    if (answer->has_high)
        *bits ^= gb_plane_row(&answer->high, row)[word];
}

static void test_row(const gb_plane_case *planes, const gb_answer *answer, test which, uint32_t row,
                     uint64_t *faults) {
    if (which == FAILS_CHECK) {
        planes->builtin->check(&planes->grid, answer, row, faults);
        return;
    }
    const uint64_t *low = gb_plane_row(&answer->low, row);
    const uint64_t *own_low = gb_plane_row(&planes->answer.low, row);
    for (size_t word = 0, stride = answer->low.stride; word < stride; word++) {
        uint64_t high = 0;
        toggle_high(answer, row, word, &high);
        if (which == DIFFERS)
            toggle_high(&planes->answer, row, word, &high);
        faults[word] = which == DIFFERS ? high | (low[word] ^ own_low[word]) : high & ~low[word];
    }
}

static bool same_planes(const gb_plane *left, const gb_plane *right) {
    return memcmp(gb_plane_row(left, 0), gb_plane_row(right, 0), gb_plane_bytes(left)) == 0;
}

static bool same_answers(const gb_answer *left, const gb_answer *right) {
    return left->has_high == right->has_high && same_planes(&left->low, &right->low) &&
           (!left->has_high || same_planes(&left->high, &right->high));
}

static bool find_wrong_cells(gb_plane_case *planes, const gb_answer *answer, test which,
                             wrong_cells *wrong, gb_error *error) {
    *wrong = (wrong_cells){0};
    if (which == DIFFERS && same_answers(answer, &planes->answer))
        return true;
    if (!gb_plane_resize(&planes->faults, 1, answer->low.cols, error))
        return false;
    uint64_t *faults = gb_plane_row(&planes->faults, 0);
    for (uint32_t row = 0; row < answer->low.rows; row++) {
        test_row(planes, answer, which, row, faults);
        uint64_t count = planes->scratch.kernels->count(faults, answer->low.stride);
        if (count && !wrong->count) {
            uint32_t word = 0;
            while (!faults[word])
                word++;
            wrong->row = row + 1;
            wrong->col = word * 64 + (uint32_t)__builtin_ctzll(faults[word]) + 1;
        }
        wrong->count += count;
    }
    return true;
}

/* `beyond` is what the judged text has from the first wrong cell on, if that is outside the grid.
 */
static gb_diff *cut_window(const gb_plane_case *planes, gb_role role, wrong_cells wrong,
                           const char *beyond) {
    const gb_plane *cells = &planes->grid.cells;
    const gb_format *format = planes->grid.format;
    uint32_t end = wrong.col - 1 + (uint32_t)strlen(beyond);
    gb_diff *diff = gb_diff_around(wrong.row, wrong.col, cells->rows, GB_MAX(cells->cols, end));
    if (!diff)
        return NULL;
    diff->count = wrong.count;
    diff->by_checker = planes->builtin->check != NULL;
    char *judged = role == GB_ROLE_EXPECTED ? diff->expected : diff->actual;
    char *own = role == GB_ROLE_EXPECTED ? diff->actual : diff->expected;
    for (uint32_t i = 0; i < diff->height * diff->width; i++) {
        uint32_t row = diff->top - 1 + i / diff->width, col = diff->left - 1 + i % diff->width;
        if (row >= cells->rows || col >= cells->cols) {
            diff->input[i] = own[i] = judged[i] = ' ';
            if (row + 1 == wrong.row && col + 1 >= wrong.col && col < end)
                judged[i] = beyond[col + 1 - wrong.col];
            continue;
        }
        diff->input[i] = format->cells[gb_plane_get(cells, row, col)];
        own[i] = format->answer_cells[gb_answer_code(&planes->answer, row, col)];
        judged[i] = format->answer_cells[gb_answer_code(&planes->candidate, row, col)];
    }
    return diff;
}

static void describe_cell(const gb_plane_case *planes, const gb_answer *answer, wrong_cells at,
                          char *text, size_t size) {
    const gb_plane *cells = &planes->grid.cells;
    if (at.row > cells->rows || at.col > cells->cols)
        snprintf(text, size, "the end of the %s", at.row > cells->rows ? "file" : "line");
    else
        snprintf(text, size, "'%c'",
                 planes->grid.format->answer_cells[gb_answer_code(answer, at.row - 1, at.col - 1)]);
}

/* `found` says what stands at the first wrong cell, if that is no cell. */
static void explain(const gb_plane_case *planes, gb_role role, test which, wrong_cells wrong,
                    const char *found, gb_error *reason) {
    char judged[48], own[48], cause[160];
    describe_cell(planes, &planes->candidate, wrong, judged, sizeof judged);
    describe_cell(planes, &planes->answer, wrong, own, sizeof own);
    if (found)
        snprintf(judged, sizeof judged, "%s", found);
    const char *counted = wrong.count == 1 ? "cell differs" : "cells differ";
    if (which == DIFFERS) {
        snprintf(cause, sizeof cause, "expected %s, got %s",
                 role == GB_ROLE_EXPECTED ? judged : own, role == GB_ROLE_EXPECTED ? own : judged);
    } else {
        counted = wrong.count == 1 ? "cell is wrong" : "cells are wrong";
        if (which == FAILS_CHECK)
            snprintf(cause, sizeof cause, "the cell is %s", planes->builtin->fault_name);
        else
            snprintf(cause, sizeof cause, "%s does not belong here", judged);
    }
    gb_error_set(reason, GB_ERROR_CONTENT, wrong.row + (planes->grid.format->answer_header != NULL),
                 wrong.col, "row %" PRIu32 ", column %" PRIu32 ": %s; %" PRIu64 " %s", wrong.row,
                 wrong.col, cause, wrong.count, counted);
}

static bool check_own_answer(gb_plane_case *planes, gb_error *error) {
    wrong_cells wrong;
    if (!find_wrong_cells(planes, &planes->answer, FAILS_CHECK, &wrong, error))
        return false;
    return !wrong.count ||
           gb_fail(error, GB_ERROR_SYSTEM, "gridbatch's own answer fails the checker: a bug");
}

static bool is_denial(const gb_source *text, const char *denial) {
    size_t size = denial ? strlen(denial) : 0, available = gb_source_available(text);
    return denial && available >= size && memcmp(text->next, denial, size) == 0 &&
           (available == size || strchr(" \r\n", text->next[size]));
}

bool gb_judge_cells(gb_instance *instance, gb_source *source, gb_role role, gb_verdict *verdict,
                    gb_error *error) {
    gb_plane_case *planes = gb_planes_of(instance);
    bool denies = is_denial(source, planes->builtin->denial);
    gb_flaw flaw;
    verdict->right = verdict->malformed = false;
    verdict->diff = NULL;
    if ((role == GB_ROLE_EXPECTED && !gb_refuse_foreign_file(source, error)) ||
        !gb_read_answer(source, planes->scratch.kernels, &planes->grid, &planes->candidate, &flaw,
                        error))
        return false;
    assert(gb_plane_is_sound(&planes->candidate.low));
    verdict->malformed = flaw.found && !denies;
    if (flaw.found && flaw.row == 0) {
        gb_error_set(&verdict->reason, GB_ERROR_CONTENT, 1, flaw.col,
                     "the first line must be '%s', but has %s", planes->grid.format->answer_header,
                     flaw.what);
        return true;
    }

    test which = !planes->builtin->check ? DIFFERS : flaw.found ? IS_FOREIGN : FAILS_CHECK;
    wrong_cells wrong;
    if (!find_wrong_cells(planes, &planes->candidate, which, &wrong, error))
        return false;
    if (which == FAILS_CHECK && role == GB_ROLE_EXPECTED &&
        !same_answers(&planes->candidate, &planes->answer) && !check_own_answer(planes, error))
        return false;
    bool flaw_first = flaw.found && (!wrong.count || flaw.row < wrong.row ||
                                     (flaw.row == wrong.row && flaw.col <= wrong.col));
    if (flaw_first)
        wrong = (wrong_cells){wrong.count, flaw.row, flaw.col};
    wrong.count += flaw.excess;
    verdict->right = !wrong.count && !flaw.found;
    if (verdict->right)
        return true;
    explain(planes, role, which, wrong, flaw_first ? flaw.what : NULL, &verdict->reason);
    verdict->diff = cut_window(planes, role, wrong, flaw_first ? flaw.beyond : "");
    return verdict->diff || gb_fail_memory(error);
}

bool gb_mark_wrong_cells(gb_plane_case *planes, gb_error *error) {
    const gb_answer *candidate = &planes->candidate;
    wrong_cells foreign;
    if (!find_wrong_cells(planes, candidate, IS_FOREIGN, &foreign, error) ||
        !gb_plane_resize(&planes->faults, candidate->low.rows, candidate->low.cols, error))
        return false;
    test which = !planes->builtin->check ? DIFFERS : foreign.count ? IS_FOREIGN : FAILS_CHECK;
    for (uint32_t row = 0; row < candidate->low.rows; row++)
        test_row(planes, candidate, which, row, gb_plane_row(&planes->faults, row));
    return true;
}
