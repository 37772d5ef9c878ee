#include "grid/scanner.h"
#include "problem/builtin/table.h"

#include <assert.h>
#include <inttypes.h>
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

static gb_diff_cell cell_at(const void *context, uint32_t row, uint32_t col) {
    const gb_plane_case *planes = context;
    const gb_format *format = planes->grid.format;
    return (gb_diff_cell){.input = format->cells[gb_plane_get(&planes->grid.cells, row, col)],
                          .own = format->answer_cells[gb_answer_code(&planes->answer, row, col)],
                          .judged =
                              format->answer_cells[gb_answer_code(&planes->candidate, row, col)]};
}

/* `flaw` is what stands at the first wrong cell, if that is no cell. */
static bool explain(const gb_plane_case *planes, gb_role role, test which, wrong_cells wrong,
                    const gb_flaw *flaw, gb_verdict *verdict) {
    const gb_diff_grids grids = {.rows = planes->grid.cells.rows,
                                 .cols = planes->grid.cells.cols,
                                 .role = role,
                                 .cell = cell_at,
                                 .context = planes};
    gb_diff *diff = verdict->diff =
        gb_diff_around(&grids, wrong.row, wrong.col, flaw ? flaw->beyond : "");
    if (!diff)
        return false;
    diff->count = wrong.count;
    diff->by_checker = which != DIFFERS;
    char cell[] = "' '";
    if (!flaw)
        cell[1] = cell_at(planes, wrong.row - 1, wrong.col - 1).judged;
    const char *found = flaw ? flaw->what : cell;
    if (which == DIFFERS)
        gb_diff_explain(diff, &grids, found, &verdict->reason);
    else
        gb_error_set(&verdict->reason, GB_ERROR_CONTENT, wrong.row, wrong.col,
                     "row %" PRIu32 ", column %" PRIu32 ": %s %s; %" PRIu64 " %s", wrong.row,
                     wrong.col, which == FAILS_CHECK ? "the cell is" : found,
                     which == FAILS_CHECK ? planes->builtin->fault_name : "does not belong here",
                     wrong.count, wrong.count == 1 ? "cell is wrong" : "cells are wrong");
    verdict->reason.line += planes->grid.format->answer_header != NULL;
    return true;
}

static bool check_own_answer(gb_plane_case *planes, gb_error *error) {
    wrong_cells wrong;
    if (!find_wrong_cells(planes, &planes->answer, FAILS_CHECK, &wrong, error))
        return false;
    return !wrong.count ||
           gb_fail(error, GB_ERROR_SYSTEM, "gridbatch's own answer fails the checker: a bug");
}

bool gb_judge_cells(gb_instance *instance, gb_source *source, gb_role role, gb_verdict *verdict,
                    gb_error *error) {
    gb_plane_case *planes = gb_planes_of(instance);
    const char *denial = planes->builtin->denial;
    bool denies = false;
    gb_flaw flaw;
    verdict->right = verdict->malformed = false;
    verdict->diff = NULL;
    if ((role == GB_ROLE_EXPECTED && !gb_refuse_foreign_file(source, error)) ||
        (denial && !gb_starts_with_word(source, denial, &denies, error)) ||
        !gb_read_answer(source, planes->scratch.kernels, &planes->grid, &planes->candidate, &flaw,
                        error))
        return false;
    assert(gb_plane_is_sound(&planes->candidate.low));
    verdict->fits = !flaw.found;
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
    return verdict->right ||
           explain(planes, role, which, wrong, flaw_first ? &flaw : NULL, verdict) ||
           gb_fail_memory(error);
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
