/* The word loops that take most of the time. One table, filled with portable versions and then
 * overridden for each instruction set. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Kernels may read, and where they write may overwrite, this many bytes past the text or the list
 * that they are given. They touch no word of bits beyond those named. */
enum {
    GB_KERNEL_SLACK = 256
};

/* Rows of text that each hold `cols` cells and then the same line end. */
typedef struct gb_text_rows {
    size_t rows, cols;
    const char *line_end; /* of two characters at most, and possibly none */
} gb_text_rows;

/* A row of bits cut into numbered intervals, each beginning at a set bit of `starts`. A column lies
 * in interval `first` + the number of starts up to and including it. */
typedef struct gb_intervals {
    const uint64_t *starts;
    const uint64_t *skips; /* starts that a mark in their own column does not count */
    uint32_t first;
} gb_intervals;

typedef struct gb_kernels {
    const char *name;

    /* Text to bits, cols / 64 + 1 words to a row. Returns how many leading rows hold only the two
     * `cells` and the line end; the next row's words are then undefined. */
    size_t (*pack)(const char *text, gb_text_rows shape, const char cells[2], uint64_t *bits);
    /* The same for the cells of codes 0, 1 and 3, where code = low + 2 * high. */
    size_t (*pack_codes)(const char *text, gb_text_rows shape, const char cells[4], uint64_t *low,
                         uint64_t *high);
    /* Bits to text, with LF line ends. A NULL `high` is all zero. Code 2 does not occur. */
    void (*unpack)(const uint64_t *low, const uint64_t *high, size_t rows, size_t cols,
                   const char cells[4], char *text);

    /* Lists the intervals that each set bit of `marks` lies in, in two rows. Returns how many. */
    size_t (*locate)(const uint64_t *marks, size_t words, gb_intervals upper, gb_intervals lower,
                     uint32_t *in_upper, uint32_t *in_lower);
    /* Bit i of `bits` becomes whether left[i] != right[i], in count / 64 + 1 words. */
    void (*differ)(const uint32_t *left, const uint32_t *right, size_t count, uint64_t *bits);
    /* Spreads consecutive bits over the set bits of `mask`. May read a word past the last bit. */
    void (*deposit)(const uint64_t *bits, const uint64_t *mask, size_t words, uint64_t *out);
    /* The reverse, to `bits` from bit `offset` on. Clears up to two words past the last bit. */
    void (*extract)(const uint64_t *row, const uint64_t *mask, size_t words, uint64_t *bits,
                    size_t offset);
    size_t (*count)(const uint64_t *bits, size_t words);
} gb_kernels;

/* The index-th of the kernels that this CPU can run, slowest first. NULL past the last. */
const gb_kernels *gb_kernels_at(size_t index);

/* The one that GRIDBATCH_KERNEL names, else the fastest. A usage error if this CPU lacks it. */
const gb_kernels *gb_kernels_choose(gb_error *error);
