#include "judge/stress/shrink.h"

#include "base/numbers.h"

#include <string.h>

enum {
    PAIRED_CUTS_MAX_SIDE = 16
};

typedef struct shrinking {
    const gb_shrinker *tools;
    gb_grid *grid;
    gb_error *error;
    bool stopped, failed;
    uint64_t steps;
} shrinking;

/* Lines to leave out. */
typedef struct gap {
    uint32_t first, count;
} gap;

static char cell_of(const gb_grid *grid, uint32_t row, uint32_t col) {
    return (char)(grid->format->own ? gb_byte_row(&grid->bytes, row)[col]
                                    : gb_plane_get(&grid->cells, row, col));
}

static void set_cell(gb_grid *grid, uint32_t row, uint32_t col, char cell) {
    if (grid->format->own)
        gb_byte_row(&grid->bytes, row)[col] = cell;
    else
        gb_plane_set(&grid->cells, row, col, cell);
}

static bool resize(gb_grid *grid, uint32_t rows, uint32_t cols, gb_error *error) {
    if (!grid->format->own) {
        if (!gb_plane_resize(&grid->cells, rows, cols, error))
            return false;
        gb_plane_fill(&grid->cells, false);
        return true;
    }
    gb_plane_shape(&grid->cells, grid->bytes.rows = rows, grid->bytes.cols = cols);
    if (!gb_byte_grid_reserve_rows(&grid->bytes, rows, error))
        return false;
    gb_byte_grid_end_rows(&grid->bytes);
    return true;
}

static bool must_be_square(const gb_grid *grid) {
    return grid->format->own && grid->format->own->rows_at == grid->format->own->cols_at;
}

bool gb_grid_copy(gb_grid *grid, const gb_grid *original, gb_error *error) {
    grid->format = original->format;
    grid->parameter = original->parameter;
    if (!grid->format->own)
        return gb_plane_copy(&grid->cells, &original->cells, error);
    if (!resize(grid, original->bytes.rows, original->bytes.cols, error))
        return false;
    memcpy(gb_byte_row(&grid->bytes, 0), gb_byte_row(&original->bytes, 0),
           gb_byte_grid_size(&grid->bytes));
    return true;
}

static bool goes_on(shrinking *state, bool allocated) {
    state->failed |= !allocated;
    state->stopped |= state->failed;
    return !state->stopped;
}

static bool start_candidate(shrinking *state) {
    return !state->stopped &&
           goes_on(state, gb_grid_copy(state->tools->candidate, state->grid, state->error));
}

static bool take_if_failing(shrinking *state) {
    const gb_shrinker *tools = state->tools;
    if (tools->statement && !gb_statement_allows(tools->statement, tools->candidate))
        return false;
    gb_probe_result result = tools->probe(tools->context);
    state->stopped = result == GB_PROBE_STOP;
    if (result != GB_PROBE_FAILS)
        return false;
    state->steps++;
    return goes_on(state, gb_grid_copy(state->grid, tools->candidate, state->error));
}

static bool try_cut(shrinking *state, gap rows, gap cols) {
    const gb_plane *old = &state->grid->cells;
    gb_plane *cells = &state->tools->candidate->cells;
    if ((must_be_square(state->grid) && rows.count != cols.count) || rows.count >= old->rows ||
        cols.count >= old->cols || !start_candidate(state) ||
        !goes_on(state, resize(state->tools->candidate, old->rows - rows.count,
                               old->cols - cols.count, state->error)))
        return false;
    for (uint32_t row = 0; row < cells->rows; row++) {
        uint32_t old_row = row < rows.first ? row : row + rows.count;
        for (uint32_t col = 0; col < cells->cols; col++)
            set_cell(state->tools->candidate, row, col,
                     cell_of(state->grid, old_row, col < cols.first ? col : col + cols.count));
    }
    return take_if_failing(state);
}

/* Wide strips first, so that a large grid loses most of itself in a few steps. Each width has a
 * strip that starts at line 1, for a statement that prescribes the outermost lines. */
static void cut_strips(shrinking *state) {
    const gb_plane *cells = &state->grid->cells;
    const gap none = {0, 0};
    for (uint32_t width = GB_MAX(cells->rows, cells->cols) / 2; width; width /= 2) {
        for (gap strip = {width > 1, width}; strip.first + width <= cells->rows;)
            strip.first +=
                try_cut(state, strip, must_be_square(state->grid) ? strip : none) ? 0 : width;
        for (gap strip = {width > 1, width}; strip.first + width <= cells->cols;)
            strip.first += try_cut(state, none, strip) ? 0 : width;
    }
}

/* A diagonal survives losing a row and a column together, but neither alone. */
static void cut_crosses(shrinking *state) {
    const gb_plane *cells = &state->grid->cells;
    if (GB_MAX(cells->rows, cells->cols) > PAIRED_CUTS_MAX_SIDE)
        return;
    for (uint32_t row = 0; row < cells->rows; row++)
        for (uint32_t col = 0; col < cells->cols; col++)
            if (try_cut(state, (gap){row, 1}, (gap){col, 1}))
                return;
}

static void try_clear(shrinking *state, uint32_t top, uint32_t left, uint32_t side) {
    const gb_plane *old = &state->grid->cells;
    bool started = false;
    for (uint32_t row = top; row < GB_MIN(top + side, old->rows); row++)
        for (uint32_t col = left; col < GB_MIN(left + side, old->cols); col++) {
            if (cell_of(state->grid, row, col) == state->tools->blank)
                continue;
            if (!started && !(started = start_candidate(state)))
                return;
            set_cell(state->tools->candidate, row, col, state->tools->blank);
        }
    if (started)
        take_if_failing(state);
}

static void clear_squares(shrinking *state) {
    const gb_plane *cells = &state->grid->cells;
    for (uint32_t side = GB_MAX(cells->rows, cells->cols); side; side /= 2)
        for (uint32_t top = 0; top < cells->rows && !state->stopped; top += side)
            for (uint32_t left = 0; left < cells->cols; left += side)
                try_clear(state, top, left, side);
}

static bool try_parameter(shrinking *state, uint64_t value) {
    if (!start_candidate(state))
        return false;
    state->tools->candidate->parameter = value;
    return take_if_failing(state);
}

/* Steps down by powers of two keep the remainders that a failure often depends on. */
static void lower_parameter(shrinking *state) {
    const gb_grid *grid = state->grid;
    if (!grid->format->parameter_name)
        return;
    uint64_t least = state->tools->statement->min_parameter;
    for (uint64_t value = least; value < GB_MIN(grid->parameter, least + 12); value++)
        try_parameter(state, value);
    for (uint64_t step = UINT64_C(1) << 63; step; step /= 2)
        if (grid->parameter - least >= step)
            try_parameter(state, grid->parameter - step);
}

bool gb_shrink(const gb_shrinker *shrinker, gb_grid *grid, gb_error *error) {
    /* The cheapest and most rewarding first. Any success starts the list again. */
    static void (*const passes[])(shrinking *) = {cut_strips, lower_parameter, clear_squares,
                                                  cut_crosses};
    shrinking state = {.tools = shrinker, .grid = grid, .error = error};
    for (size_t pass = 0; pass < GB_COUNT(passes) && !state.stopped;) {
        uint64_t steps = state.steps;
        passes[pass](&state);
        pass = state.steps == steps ? pass + 1 : 0;
    }
    return !state.failed;
}
