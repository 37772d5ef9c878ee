#include "judge/stress/stress.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "batch/steps.h"
#include "judge/stress/samples.h"
#include "judge/stress/shrink.h"

#include <stdlib.h>

enum {
    REMEMBERED = 1 << 16,
    SMALL_ENOUGH_CELLS = 100,
    SECOND_SEARCH_SAMPLES = 1500
};

typedef struct search {
    const gb_stress_plan *plan;
    gb_worker *worker;
    gb_plane_case *planes;
    gb_stress_result *result;
    gb_error *error;
    bool failed;
    uint64_t deadline;
    uint64_t
        *passed; /* the ids of inputs that need no second run, each in the slot of its low bits */
    gb_grid smallest;
} search;

static uint64_t area(const gb_grid *grid) {
    return (uint64_t)grid->cells.rows * grid->cells.cols;
}

/* Replaces the window of a diff by the whole case, where that fits. */
static void picture_case(const gb_plane_case *planes, gb_record *record) {
    const gb_plane *cells = &planes->grid.cells;
    const gb_format *format = planes->grid.format;
    gb_diff *window = record->diff, *whole;
    if (GB_MAX(cells->rows, cells->cols) > GB_DIFF_MAX_SIDE ||
        !(whole = gb_diff_new(cells->rows, cells->cols)))
        return;
    whole->top = whole->left = 1;
    whole->row = window ? window->row : 0;
    whole->col = window ? window->col : 0;
    whole->count = window ? window->count : 0;
    whole->by_checker = !window || window->by_checker;
    for (uint32_t i = 0; i < cells->rows * cells->cols; i++) {
        uint32_t row = i / cells->cols, col = i % cells->cols;
        whole->input[i] = format->cells[gb_plane_get(cells, row, col)];
        whole->expected[i] = format->answer_cells[gb_answer_code(&planes->answer, row, col)];
        whole->actual[i] = '?';
        if (window)
            whole->actual[i] = format->answer_cells[gb_answer_code(&planes->candidate, row, col)];
    }
    free(window);
    record->diff = whole;
}

static void run_on_grid(search *state, gb_record *record) {
    gb_worker *worker = state->worker;
    if (!gb_planes_solve(worker->instance, state->error) ||
        !gb_runner_feed(worker->runner, &worker->sink, gb_input_content(worker->instance),
                        state->error))
        gb_record_fail(record, state->error, NULL);
    else if (gb_run_program(worker->runner, state->plan->program, &state->plan->limits, record))
        gb_step_judge(worker, gb_runner_output(worker->runner), GB_ROLE_OUTPUT, record);
}

static void keep_failure(search *state, gb_record *record) {
    const gb_plane_case *planes = state->planes;
    picture_case(planes, record);
    gb_record_reset(&state->result->failure);
    state->result->failure = *record;
    if (state->plan->on_failure)
        state->plan->on_failure(state->plan->context, &planes->grid, record->status);
}

/* Tries the planes' grid. Once there is a failure, only one of the same kind counts. */
static gb_probe_result probe(void *context) {
    search *state = context;
    gb_stress_result *result = state->result;
    if (result->tried && gb_now_ns() > state->deadline)
        return GB_PROBE_STOP;
    uint64_t id = gb_grid_id(&state->planes->grid), *slot = &state->passed[id % REMEMBERED];
    if (*slot == id)
        return gb_cancelled(state->plan->cancel) ? GB_PROBE_STOP : GB_PROBE_PASSES;

    gb_record record = {0};
    run_on_grid(state, &record);
    gb_status status = record.status, wanted = result->failure.status;
    if (status == GB_STATUS_ERROR || status == GB_STATUS_SKIPPED) {
        state->failed = status == GB_STATUS_ERROR;
        gb_error_set(state->error, GB_ERROR_SYSTEM, 0, 0, "%s", gb_record_message(&record));
        gb_record_reset(&record);
        return GB_PROBE_STOP;
    }
    ++*(wanted == GB_STATUS_OK ? &result->tried : &result->shrink_runs);
    if (status != GB_STATUS_OK && (wanted == GB_STATUS_OK || status == wanted)) {
        keep_failure(state, &record);
        return GB_PROBE_FAILS;
    }
    gb_record_reset(&record);
    *slot = id;
    return GB_PROBE_PASSES;
}

static bool find_failure(search *state, gb_sampler *sampler, uint64_t samples, uint64_t deadline) {
    gb_grid *grid = &state->planes->grid;
    gb_stress_result *result = state->result;
    state->deadline = deadline;
    for (; samples; samples--) {
        state->failed = !gb_next_sample(sampler, grid, state->error);
        gb_probe_result outcome = state->failed ? GB_PROBE_STOP : probe(state);
        if (outcome == GB_PROBE_STOP)
            return false;
        if (area(grid) > (uint64_t)result->largest_rows * result->largest_cols) {
            result->largest_rows = grid->cells.rows;
            result->largest_cols = grid->cells.cols;
        }
        if (outcome == GB_PROBE_FAILS)
            return true;
    }
    return false;
}

static void shrink_failure(search *state) {
    const gb_stress_plan *plan = state->plan;
    gb_grid *grid = &state->planes->grid;
    state->result->first_rows = grid->cells.rows;
    state->result->first_cols = grid->cells.cols;
    state->deadline = gb_now_ns() + GB_MAX(plan->search_ns, GB_LEAST_SHRINK_NS);
    const gb_shrinker shrinker = {plan->statement, grid, probe, state, 0};
    if (!gb_grid_copy(&state->smallest, grid, state->error) ||
        !gb_shrink(&shrinker, &state->smallest, state->error))
        state->failed = true;
    state->result->minimal = gb_now_ns() <= state->deadline && !gb_cancelled(plan->cancel);
}

/* Tries the smallest failure once more: uninitialised memory, or a stack that is just too small,
 * fails only now and then. */
static bool fails_again(search *state) {
    gb_record record = {0};
    run_on_grid(state, &record);
    bool again = record.status != GB_STATUS_OK;
    gb_record_reset(&record);
    return again;
}

/* The answer is needed even after an interrupt, to save what was found. */
static bool restore_smallest(search *state) {
    gb_plane_case *planes = state->planes;
    planes->scratch.cancel = state->worker->sink.cancel = NULL;
    if (!gb_grid_copy(&planes->grid, &state->smallest, state->error))
        return false;
    state->result->flaky = !fails_again(state);
    return gb_planes_solve(&planes->instance, state->error);
}

bool gb_stress(const gb_stress_plan *plan, gb_worker *worker, gb_stress_result *result,
               gb_error *error) {
    *result = (gb_stress_result){0};
    search state = {plan,   worker, gb_planes_of(worker->instance),
                    result, error,  .passed = calloc(REMEMBERED, sizeof(uint64_t))};
    if (!state.passed)
        return gb_fail_memory(error);
    gb_sampler sampler = {plan->problem, plan->statement, {plan->seed}, 0, 0};
    uint64_t deadline = gb_now_ns() + plan->search_ns;
    for (uint64_t samples = UINT64_MAX; find_failure(&state, &sampler, samples, deadline);) {
        shrink_failure(&state);
        if (state.failed || area(&state.smallest) <= SMALL_ENOUGH_CELLS)
            break;
        /* Shrinking can get stuck above a smaller failure of another shape, so look a little more.
         */
        sampler.max_cells = area(&state.smallest) > 2 * SMALL_ENOUGH_CELLS
                                ? 2 * SMALL_ENOUGH_CELLS
                                : area(&state.smallest) - 1;
        samples = SECOND_SEARCH_SAMPLES;
    }
    bool done =
        !state.failed && (result->failure.status == GB_STATUS_OK || restore_smallest(&state));
    free(state.passed);
    gb_plane_free(&state.smallest.cells);
    return done;
}
