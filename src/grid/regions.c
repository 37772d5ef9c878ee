/* Rows become bits, and each run of cells that belong together gets a number, in reading order. A
 * run is united with each that it touches in the row above.
 *
 *     above     . # # # # . .     run 1
 *     row       # # . # # . #     runs 2, 3 and 4
 *     starts    1 0 0 1 0 0 1
 *     contacts  0 1 0 1 0 0 0     where two touch, and one of them starts
 *
 * The run at a column is found by counting the starts up to it. Counting regions needs no more
 * than that; labels are painted afterwards, from the same bits. */
#include "grid/regions.h"

#include "base/numbers.h"
#include "grid/grid.h"
#include "grid/integer_grid.h"
#include "kernels/tiered.h"

#include <string.h>

enum {
    FLAGS_AT_ONCE = 1024,
    LINKS_AT_ONCE = 512,
    JOINS_PUT_OFF = 64,
    MOST_RUNS = INT32_MAX - 2 * GB_MAX_SIDE
};

/* ---- Cells as bits ---- */

gb_choice gb_choose(const char *cells, bool all_but) {
    gb_choice choice = {.all_but = all_but != !cells};
    gb_tabulate_cells(cells ? cells : "", choice.named);
    for (unsigned digit = 0; digit < 10; digit++)
        choice.digits |= (uint64_t)(choice.named[digit] >> '0' / 16 & 1) << digit;
    return choice;
}

/* A test is made on bytes, which the compiler can vectorise, and a kernel packs those. */
static inline void pack_flags(const gb_kernels *kernels, const char *flags, size_t count,
                              uint64_t *bits) {
    static const uint8_t ones[16] = {0, 1};
    kernels->select(flags, count, ones, bits);
}

static inline bool select_digits(const gb_kernels *kernels, const int64_t *values, size_t count,
                                 uint64_t digits, uint64_t *bits) {
    char flags[FLAGS_AT_ONCE + GB_KERNEL_SLACK] = {0};
    for (size_t at = 0; at <= count; at += FLAGS_AT_ONCE) {
        size_t part = GB_MIN(count - at, FLAGS_AT_ONCE);
        for (size_t i = 0; i < part && digits; i++) {
            uint64_t value = (uint64_t)values[at + i];
            flags[i] = (char)((digits >> (value & 63)) & (value >> 6 == 0));
        }
        pack_flags(kernels, flags, part, bits + at / 64);
    }
    return true;
}

GB_TIERED(bool, select_digits,
          (const gb_kernels *kernels, const int64_t *values, size_t count, uint64_t digits,
           uint64_t *bits),
          (kernels, values, count, digits, bits));

void gb_chosen_bits(const gb_kernels *kernels, const gb_choice *choice, const gridbatch_grid *grid,
                    size_t first, size_t count, uint64_t *bits) {
    if (grid->cells)
        kernels->select(grid->cells + first, count, choice->named, bits);
    else
        select_digits_for[kernels->tier](kernels, grid->integers + first, count, choice->digits,
                                         bits);
    for (size_t word = 0; choice->all_but && word <= count / 64; word++)
        bits[word] = ~bits[word];
    bits[count / 64] &= (UINT64_C(1) << count % 64) - 1;
}

/* ---- Finding the regions ---- */

/* Rows of bits have a word of zeros before them, so that every word has a left neighbour. */
typedef struct row_bits {
    uint64_t *chosen, *starts;
} row_bits;

typedef struct labelling {
    gb_grid_search *search;
    gridbatch_grid grid;
    const gb_choice *choice;
    unsigned flags;
    size_t words;
    uint64_t *equal, *touching, *contacts, *zeros; /* rows to work in */
    uint32_t *ranks[2];                            /* of even rows, and of odd ones */
    gb_pairs links, joins;
} labelling;

static inline row_bits bits_of(const gb_grid_search *search, size_t words, ptrdiff_t row) {
    uint64_t *start = (uint64_t *)(void *)search->bits.data + 2 * (size_t)row * (words + 1);
    return (row_bits){start + 1, start + words + 2};
}

static inline uint32_t *parents_of(const gb_grid_search *search) {
    return (uint32_t *)(void *)search->lists[0].data;
}

/* Each bit becomes that of the column to its left. */
static inline uint64_t left_of(const uint64_t *word) {
    return *word << 1 | *(word - 1) >> 63;
}

static bool lay_out(labelling *self) {
    gb_grid_search *search = self->search;
    size_t row = self->words + 1, slack = GB_KERNEL_SLACK / sizeof(uint32_t);
    size_t list = (size_t)self->grid.cols + JOINS_PUT_OFF + slack;
    size_t bit_bytes = (2 * (size_t)self->grid.rows + 4) * row * sizeof(uint64_t);
    if (!gb_buffer_reserve(&search->bits, bit_bytes + GB_KERNEL_SLACK) ||
        !gb_buffer_reserve(&search->lists[1], (4 * list + 2 * (row + slack)) * sizeof(uint32_t)))
        return false;
    self->equal = bits_of(search, self->words, self->grid.rows).chosen;
    memset(self->equal - 1, 0, 4 * row * sizeof(uint64_t));
    self->touching = self->equal + row;
    self->contacts = self->touching + row;
    self->zeros = self->contacts + row;
    uint32_t *lists = (uint32_t *)(void *)search->lists[1].data;
    self->links = (gb_pairs){lists, lists + list, 0};
    self->joins = (gb_pairs){lists + 2 * list, lists + 3 * list, 0};
    self->ranks[0] = lists + 4 * list;
    self->ranks[1] = self->ranks[0] + row + slack;
    return true;
}

/* Sets `equal` for each column: whether the cells that far from two indexes are, or need not be. */
static inline void compare_cells(labelling *self, ptrdiff_t one, ptrdiff_t other) {
    if (!(self->flags & GRIDBATCH_EQUAL))
        return;
    const char *cells = self->grid.cells;
    const int64_t *integers = self->grid.integers;
    char flags[FLAGS_AT_ONCE + GB_KERNEL_SLACK];
    for (ptrdiff_t at = 0; at <= self->grid.cols; at += FLAGS_AT_ONCE) {
        ptrdiff_t part = GB_MIN(self->grid.cols - at, FLAGS_AT_ONCE);
        for (ptrdiff_t i = 0; cells && i < part; i++)
            flags[i] = (char)(cells[one + at + i] == cells[other + at + i]);
        for (ptrdiff_t i = 0; !cells && i < part; i++)
            flags[i] = (char)(integers[one + at + i] == integers[other + at + i]);
        memset(flags + part, 0, 64);
        pack_flags(self->search->kernels, flags, (size_t)part, self->equal + at / 64);
    }
}

/* Numbers the row's runs. Each is a set of its own. */
static inline bool add_runs(labelling *self, ptrdiff_t row) {
    gb_grid_search *search = self->search;
    row_bits bits = bits_of(search, self->words, row);
    ptrdiff_t first_cell = row * self->grid.stride;
    *(bits.chosen - 1) = *(bits.starts - 1) = 0;
    gb_chosen_bits(search->kernels, self->choice, &self->grid, (size_t)first_cell,
                   (size_t)self->grid.cols, bits.chosen);
    compare_cells(self, first_cell, first_cell - 1);
    for (size_t i = 0; i < self->words; i++)
        bits.starts[i] = bits.chosen[i] & ~(left_of(bits.chosen + i) & self->equal[i]);

    uint32_t *ranks = self->ranks[row % 2], first = search->runs + 1;
    ranks[0] = search->runs;
    search->kernels->rank(bits.starts, self->words, ranks);
    uint32_t last = search->runs = ranks[self->words];
    if (last > MOST_RUNS ||
        !gb_buffer_reserve(&search->lists[0], (last + 1) * sizeof(uint32_t) + GB_KERNEL_SLACK))
        return false;
    uint32_t *parents = parents_of(search) + first;
    for (uint32_t i = 0; i < last + 1 - first; i++)
        parents[i] = first + i;
    return true;
}

static inline gb_intervals runs_of(const labelling *self, ptrdiff_t row, const uint64_t *skips) {
    return (gb_intervals){bits_of(self->search, self->words, row).starts, skips,
                          self->ranks[row % 2]};
}

static inline void join_sides(labelling *self, ptrdiff_t row) {
    const gb_kernels *kernels = self->search->kernels;
    uint32_t *parents = parents_of(self->search);
    row_bits above = bits_of(self->search, self->words, row - 1),
             below = bits_of(self->search, self->words, row);
    compare_cells(self, row * self->grid.stride, (row - 1) * self->grid.stride);
    for (size_t i = 0; i < self->words; i++) {
        self->touching[i] = above.chosen[i] & below.chosen[i] & self->equal[i];
        self->contacts[i] = self->touching[i] & (above.starts[i] | below.starts[i]);
    }
    gb_pairs all = self->links;
    kernels->locate(self->contacts, self->words, runs_of(self, row - 1, NULL),
                    runs_of(self, row, NULL), &all);
    for (size_t at = 0, end; at < all.count; at = end) {
        /* A run's links stay together. */
        end = GB_MIN(at + LINKS_AT_ONCE, all.count);
        while (end < all.count && all.right[end] == all.right[end - 1])
            end++;
        kernels->link(parents, (gb_pairs){all.left + at, all.right + at, end - at}, &self->joins);
        kernels->unite(parents, &self->joins, JOINS_PUT_OFF);
    }
}

/* Joins each run that starts in one row with the run that ends just before it in the other. */
static inline void join_corners(labelling *self, ptrdiff_t starting, ptrdiff_t ending) {
    const gb_kernels *kernels = self->search->kernels;
    const uint64_t *starts = bits_of(self->search, self->words, starting).starts;
    row_bits other = bits_of(self->search, self->words, ending);
    compare_cells(self, starting * self->grid.stride, ending * self->grid.stride - 1);
    for (size_t i = 0; i < self->words; i++)
        self->contacts[i] =
            starts[i] & left_of(other.chosen + i) & self->equal[i] & ~self->touching[i];
    gb_pairs *joins = &self->joins,
             more = {joins->left + joins->count, joins->right + joins->count, 0};
    kernels->locate(self->contacts, self->words, runs_of(self, ending, other.starts),
                    runs_of(self, starting, self->zeros), &more);
    joins->count += more.count;
    kernels->unite(parents_of(self->search), joins, JOINS_PUT_OFF);
}

/* The number of regions, or -1 when memory runs out. */
static inline int64_t count_regions(labelling *self) {
    gb_grid_search *search = self->search;
    memset(self->equal, -1, self->words * sizeof *self->equal);
    for (ptrdiff_t row = 0; row < self->grid.rows; row++) {
        if (!add_runs(self, row))
            return -1;
        if (row)
            join_sides(self, row);
        if (row && self->flags & GRIDBATCH_CORNERS) {
            join_corners(self, row, row - 1);
            join_corners(self, row - 1, row);
        }
    }
    uint32_t *parents = parents_of(search), roots = 0;
    search->kernels->unite(parents, &self->joins, 0);
    for (uint32_t run = 0, runs = search->runs; run < runs; run++)
        roots += parents[(size_t)run + 1] == run + 1;
    return roots;
}

GB_TIERED(int64_t, count_regions, (labelling * self), (self));

bool gb_find_regions(gb_grid_search *search, gridbatch_grid grid, const gb_choice *choice,
                     unsigned flags, int64_t *count, gb_error *error) {
    labelling self = {.search = search,
                      .grid = grid,
                      .choice = choice,
                      .flags = flags,
                      .words = (size_t)grid.cols / 64 + 1};
    if (!lay_out(&self) || !gb_buffer_reserve(&search->lists[0], GB_KERNEL_SLACK))
        return gb_fail_memory(error);
    /* Number 0 is no run, and what cells before the first one look up. */
    search->runs = parents_of(search)[0] = 0;
    *count = count_regions_for[search->kernels->tier](&self);
    return *count >= 0 || gb_fail_memory(error);
}

/* ---- Painting them ---- */

/* A parent never exceeds its child, so it has its label by then. */
static inline void label_runs(uint32_t *parents, uint32_t runs) {
    for (uint32_t run = 1, count = 0; run <= runs; run++) {
        uint32_t parent = parents[run];
        parents[run] = count + 1;
        count += parent == run;
        parents[run] = parents[parent];
    }
}

/* A run's size is the column after its end less that of its start. */
static inline void add_sizes(row_bits bits, size_t words, const uint32_t *labels, int64_t *sizes) {
    const uint32_t *started = labels, *ended = labels;
    for (size_t i = 0; i < words; i++) {
        int64_t first = (int64_t)(64 * i);
        uint64_t ends = left_of(bits.chosen + i) & (bits.starts[i] | ~bits.chosen[i]);
        for (uint64_t starts = bits.starts[i]; starts; starts &= starts - 1)
            sizes[*++started] -= first + __builtin_ctzll(starts);
        for (; ends; ends &= ends - 1)
            sizes[*++ended] += first + __builtin_ctzll(ends);
    }
}

/* `labels` is at the run before the row's first. Returns it at the row's last. */
static inline const uint32_t *paint_row(row_bits bits, size_t cols, const uint32_t *labels,
                                        int64_t *cells) {
    for (size_t at = 0; at < cols; at += 64) {
        uint64_t starts = bits.starts[at / 64], chosen = bits.chosen[at / 64];
        for (size_t i = 0, count = GB_MIN(cols - at, 64); i < count;
             i++, starts >>= 1, chosen >>= 1) {
            labels += starts & 1;
            cells[at + i] = (int64_t)(*labels & -(chosen & 1));
        }
    }
    return labels;
}

static inline bool paint(gb_grid_search *search, const gridbatch_regions *regions) {
    const gridbatch_grid grid = regions->labels;
    const uint32_t *labels = parents_of(search);
    size_t words = (size_t)grid.cols / 64 + 1;
    int64_t *sizes = regions->sizes;
    label_runs(parents_of(search), search->runs);
    memset(sizes, 0, (size_t)(regions->count + 1) * sizeof *sizes);
    for (ptrdiff_t row = 0; row < grid.rows; row++) {
        row_bits bits = bits_of(search, words, row);
        add_sizes(bits, words, labels, sizes);
        labels = paint_row(bits, (size_t)grid.cols, labels, grid.integers + row * grid.stride);
    }
    gb_integer_grid_frame(grid, 0);
    int64_t chosen = 0;
    for (int64_t label = 1; label <= regions->count; label++)
        chosen += sizes[label];
    sizes[0] = grid.rows * grid.cols - chosen;
    return true;
}

GB_TIERED(bool, paint, (gb_grid_search * search, const gridbatch_regions *regions),
          (search, regions));

void gb_paint_regions(gb_grid_search *search, const gridbatch_regions *regions) {
    paint_for[search->kernels->tier](search, regions);
}

void gb_grid_search_free(gb_grid_search *search) {
    gb_buffer_free(&search->bits);
    gb_buffer_free(&search->lists[0]);
    gb_buffer_free(&search->lists[1]);
}
