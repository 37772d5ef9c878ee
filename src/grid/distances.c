/* Breadth-first search, a level at a time. Which cells are still open is held as bits, which stay
 * in the cache, and the distances are only written. In a wide level, no branch depends on a cell.
 */
#include "grid/regions.h"

#include "base/numbers.h"
#include "grid/integer_grid.h"
#include "kernels/tiered.h"

#include <string.h>

enum {
    AHEAD = 24,
    NARROW = 2 /* cells in a level */
};

/* Cells are counted from `margin` before the grid's first, so that the frame has bits too. */
typedef struct flood {
    uint64_t *open;
    uint32_t margin, stride;
    gb_buffer *levels; /* two lists of cells */
    size_t count;      /* in the first */
    int64_t *steps;
} flood;

static inline uint32_t *list_of(const gb_buffer *level) {
    return (uint32_t *)(void *)level->data;
}

/* Closes four cells, and adds those that were open to the list. The list comes last, for a load may
 * have to wait until the places of all earlier stores are known. */
static inline uint32_t *visit(uint64_t *open, const uint32_t cells[4], uint32_t *end) {
    uint64_t was_open[4];
    for (int i = 0; i < 4; i++) {
        uint64_t word = open[cells[i] / 64];
        open[cells[i] / 64] = word & ~(UINT64_C(1) << cells[i] % 64);
        was_open[i] = word >> cells[i] % 64 & 1;
    }
    for (int i = 0; i < 4; i++) {
        *end = cells[i];
        end += was_open[i];
    }
    return end;
}

/* The same along a corridor, where branches are foreseen and so no step waits for the last. */
static inline uint32_t *visit_few(uint64_t *open, const uint32_t cells[4], uint32_t *end) {
    for (int i = 0; i < 4; i++) {
        uint64_t bit = UINT64_C(1) << cells[i] % 64;
        if (open[cells[i] / 64] & bit) {
            open[cells[i] / 64] ^= bit;
            *end++ = cells[i];
        }
    }
    return end;
}

static inline bool spread(const flood *self, bool corners) {
    gb_buffer *level = self->levels, *next = level + 1, *spent;
    uint64_t *open = self->open;
    const uint32_t stride = self->stride, margin = self->margin;
    int64_t *steps = self->steps, distance = 0;
    for (size_t count = self->count; count; distance++, spent = level, level = next, next = spent) {
        size_t room = (8 * count + 1) * sizeof(uint32_t);
        if (room > next->capacity && !gb_buffer_reserve(next, room))
            return false;
        const uint32_t *cells = list_of(level);
        uint32_t *end = list_of(next);
        size_t i = 0;
        for (; count <= NARROW && !corners && i < count; i++) {
            uint32_t cell = cells[i];
            steps[cell - margin] = distance;
            end = visit_few(open, (uint32_t[]){cell - stride, cell - 1, cell + stride, cell + 1},
                            end);
        }
        for (; i < count; i++) {
            uint32_t cell = cells[i];
            /* A level runs across the rows, so each distance is written to another cache line. */
            __builtin_prefetch(steps + cells[GB_MIN(i + AHEAD, count - 1)] - margin, 1);
            steps[cell - margin] = distance;
            uint32_t up = cell - stride, down = cell + stride;
            end = visit(open, (uint32_t[]){up, cell - 1, down, cell + 1}, end);
            if (corners)
                end = visit(open, (uint32_t[]){up - 1, down - 1, up + 1, down + 1}, end);
        }
        count = (size_t)(end - list_of(next));
    }
    return true;
}

GB_TIERED(bool, spread, (const flood *self, bool corners), (self, corners));

/* The frame between the rows is never chosen. */
static void choose_all_rows(const gb_kernels *kernels, const gb_choice *choice,
                            const gridbatch_grid *grid, uint64_t *bits) {
    size_t size = (size_t)(grid->rows * grid->stride);
    gb_chosen_bits(kernels, choice, grid, 0, size, bits);
    for (size_t end = (size_t)grid->cols; end < size; end += (size_t)grid->stride)
        bits[end / 64] &= ~(UINT64_C(1) << end % 64);
}

bool gb_find_distances(gb_grid_search *search, gridbatch_grid grid, const gb_choice *sources,
                       const gb_choice *open, bool corners, gridbatch_grid steps, gb_error *error) {
    size_t words = (size_t)(grid.rows * grid.stride) / 64 + 1,
           margin = (size_t)grid.stride / 64 + 1;
    if (!gb_buffer_reserve(&search->bits, 2 * (words + margin) * sizeof(uint64_t)))
        return gb_fail_memory(error);
    flood self = {.open = (uint64_t *)(void *)search->bits.data,
                  .margin = (uint32_t)(64 * margin),
                  .stride = (uint32_t)grid.stride,
                  .levels = search->lists,
                  .steps = steps.integers};
    uint64_t *inside = self.open + margin, *starts = inside + words + margin;
    memset(self.open, 0, margin * sizeof *inside);
    memset(inside + words, 0, margin * sizeof *inside);
    choose_all_rows(search->kernels, open, &grid, inside);
    choose_all_rows(search->kernels, sources, &grid, starts);

    self.count = search->kernels->count(starts, words);
    if (!gb_buffer_reserve(self.levels, self.count * sizeof(uint32_t)))
        return gb_fail_memory(error);
    uint32_t *end = list_of(self.levels);
    for (size_t word = 0; word < words; word++) {
        inside[word] &= ~starts[word];
        for (uint64_t todo = starts[word]; todo; todo &= todo - 1)
            *end++ = self.margin + (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(todo);
    }
    gb_integer_grid_fill(steps, -1);
    return spread_for[search->kernels->tier](&self, corners) || gb_fail_memory(error);
}
