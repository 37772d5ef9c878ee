/* A grid of bits. Column c of a row is bit c % 64 of its word c / 64. Every row ends in at least
 * one spare bit, and spare bits are zero, so carries and shifts never run from row to row. A row of
 * zeros lies above the first row and below the last, so every word has eight neighbours. */
#pragma once

#include "base/buffer.h"

#include <assert.h>

#define GB_MAX_SIDE UINT32_C(1000000)
#define GB_MAX_CELLS (UINT64_C(1) << 31)

/* All zero is an empty plane. It keeps its memory from one shape to the next. */
typedef struct gb_plane {
    uint32_t rows, cols;
    size_t stride;   /* words in a row */
    uint64_t *words; /* the first row's, at the start of a cache line in `memory` */
    gb_buffer memory;
} gb_plane;

/* Sets the shape but allocates nothing: see gb_plane_reserve_rows. */
void gb_plane_shape(gb_plane *plane, uint32_t rows, uint32_t cols);
/* Makes the first `rows` rows usable, keeping their content. */
bool gb_plane_reserve_rows(gb_plane *plane, uint32_t rows, gb_error *error);
/* Shapes and allocates. The content is undefined, unless only rows are cut off the end. */
bool gb_plane_resize(gb_plane *plane, uint32_t rows, uint32_t cols, gb_error *error);
/* Restores the spare bits, after a loop that wrote whole words. */
void gb_plane_clear_spare_bits(gb_plane *plane);
void gb_plane_fill(gb_plane *plane, bool value);
bool gb_plane_copy(gb_plane *plane, const gb_plane *original, gb_error *error);
/* Makes `plane` show the original's cells without a copy, until either is shaped again. */
void gb_plane_view(gb_plane *plane, const gb_plane *original);
/* Makes `plane` the original with rows and columns swapped. */
bool gb_plane_transpose(gb_plane *plane, const gb_plane *original, gb_error *error);
uint64_t gb_plane_count(const gb_plane *plane);
bool gb_plane_is_empty(const gb_plane *plane);
/* Whether the spare bits and the rows around are zero, for assertions. */
bool gb_plane_is_sound(const gb_plane *plane);
void gb_plane_free(gb_plane *plane);

static inline uint64_t *gb_plane_row(const gb_plane *plane, size_t row) {
    return plane->words + row * plane->stride;
}

static inline size_t gb_plane_bytes(const gb_plane *plane) {
    return plane->rows * plane->stride * sizeof(uint64_t);
}

/* The bits of a row's last word that are cells. */
static inline uint64_t gb_plane_tail_mask(const gb_plane *plane) {
    return (UINT64_C(1) << plane->cols % 64) - 1;
}

static inline bool gb_plane_get(const gb_plane *plane, uint32_t row, uint32_t col) {
    assert(row < plane->rows && col < plane->cols);
    return gb_plane_row(plane, row)[col / 64] >> col % 64 & 1;
}

static inline void gb_plane_set(gb_plane *plane, uint32_t row, uint32_t col, bool value) {
    uint64_t *word = &gb_plane_row(plane, row)[col / 64];
    *word = (*word & ~(UINT64_C(1) << col % 64)) | (uint64_t)value << col % 64;
}

/* For each cell of a plane's word, the cell to its left, or to its right. */
static inline uint64_t gb_left_of(const uint64_t *word) {
    return word[0] << 1 | word[-1] >> 63;
}

static inline uint64_t gb_right_of(const uint64_t *word) {
    return word[0] >> 1 | word[1] << 63;
}

/* The cells that have a set neighbour. */
static inline uint64_t gb_any_neighbour(const uint64_t *word, size_t stride) {
    return gb_left_of(word) | gb_right_of(word) | *(word - stride) | word[stride];
}
