/* Connected regions and distances in a plug-in's grid, as the public header defines them. */
#pragma once

#include "base/buffer.h"
#include "gridbatch/gridbatch.h"
#include "kernels/kernels.h"

/* Cells that were chosen by their characters. */
typedef struct gb_choice {
    uint8_t named[16]; /* as gb_tabulate_cells makes them */
    uint64_t digits;   /* a bit for each digit among those */
    bool all_but;
} gb_choice;

/* NULL names all cells. */
gb_choice gb_choose(const char *cells, bool all_but);
/* Bit i becomes whether the cell at index first + i is chosen, in count / 64 + 1 words. */
void gb_chosen_bits(const gb_kernels *kernels, const gb_choice *choice, const gridbatch_grid *grid,
                    size_t first, size_t count, uint64_t *bits);

/* Memory that is kept from one search to the next. */
typedef struct gb_grid_search {
    const gb_kernels *kernels;
    gb_buffer bits, lists[2];
    uint32_t runs; /* of the latest regions */
} gb_grid_search;

void gb_grid_search_free(gb_grid_search *search);

bool gb_find_regions(gb_grid_search *search, gridbatch_grid grid, const gb_choice *choice,
                     unsigned flags, int64_t *count, gb_error *error);
/* Fills in the labels and the sizes of the regions that have just been found and counted. */
void gb_paint_regions(gb_grid_search *search, const gridbatch_regions *regions);

/* `steps` has the grid's size. */
bool gb_find_distances(gb_grid_search *search, gridbatch_grid grid, const gb_choice *sources,
                       const gb_choice *open, bool corners, gridbatch_grid steps, gb_error *error);
