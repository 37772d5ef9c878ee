/* The word loops that take most of the time. One table, filled with portable versions and then
 * overridden for each instruction set. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Kernels may read, and where they write may overwrite, this many bytes past the text or the list
 * that they are given, and may read as many past the parents. They touch no word of bits beyond
 * those named. */
enum {
    GB_KERNEL_SLACK = 256
};

/* Rows of text that each hold `cols` cells and then the same line end. */
typedef struct gb_text_rows {
    size_t rows, cols;
    const char *line_end; /* of two characters at most, and possibly none */
} gb_text_rows;

/* A row of bits cut into numbered intervals, each beginning at a set bit of `starts`. A column lies
 * in its word's interval of `ranks`, plus the word's starts up to and including the column. */
typedef struct gb_intervals {
    const uint64_t *starts;
    const uint64_t *skips; /* starts that a mark in their own column does not count; NULL in
                              both rows or in neither */
    const uint32_t *ranks; /* as the kernel `rank` makes them */
} gb_intervals;

/* Two lists of the same length. */
typedef struct gb_pairs {
    uint32_t *left, *right;
    size_t count;
} gb_pairs;

/* The instructions that code may use: see tiered.h. */
typedef enum gb_tier {
    GB_TIER_BASELINE,
    GB_TIER_AVX2,
    GB_TIER_AVX512
} gb_tier;

typedef struct gb_kernels {
    const char *name;
    gb_tier tier;

    /* Text to bits, cols / 64 + 1 words to a row. Returns how many leading rows hold only the two
     * `cells` and the line end; the next row's words are then undefined. */
    size_t (*pack)(const char *text, gb_text_rows shape, const char cells[2], uint64_t *bits);
    /* The same for the cells of codes 0, 1 and 3, where code = low + 2 * high. */
    size_t (*pack_codes)(const char *text, gb_text_rows shape, const char cells[4], uint64_t *low,
                         uint64_t *high);
    /* Bits to text, with LF line ends. A NULL `high` is all zero. Code 2 does not occur. */
    void (*unpack)(const uint64_t *low, const uint64_t *high, size_t rows, size_t cols,
                   const char cells[4], char *text);

    /* Text to rows that end in LF. Returns how many leading rows hold only cells and the line end;
     * the next row is then undefined, unless `rows` is `text`. Character c is a cell if bit c / 16
     * of cells[c % 16] is set.
     */
    size_t (*copy_rows)(const char *text, gb_text_rows shape, const uint8_t cells[16], char *rows);

    /* Bit i of `bits` becomes whether character i is such a cell, in size / 64 + 1 words. */
    void (*select)(const char *text, size_t size, const uint8_t cells[16], uint64_t *bits);

    /* Lists the intervals that each set bit of `marks` lies in, in two rows. */
    void (*locate)(const uint64_t *marks, size_t words, gb_intervals left, gb_intervals right,
                   gb_pairs *found);
    /* Bit i of `bits` becomes whether pair i differs, in count / 64 + 1 words. */
    void (*differ)(gb_pairs pairs, uint64_t *bits);
    /* The same for the pairs of list[i] and first + i * step. */
    void (*differ_from_ramp)(const uint32_t *list, size_t count, uint32_t first, uint32_t step,
                             uint64_t *bits);
    /* Spreads consecutive bits over the set bits of `mask`. Of n bits it reads n / 64 + 9 words. */
    void (*deposit)(const uint64_t *bits, const uint64_t *mask, size_t words, uint64_t *out);
    size_t (*count)(const uint64_t *bits, size_t words);
    /* Given ranks[0], makes each ranks[i + 1] greater than ranks[i] by the set bits of word i. */
    void (*rank)(const uint64_t *bits, size_t words, uint32_t *ranks);

    /* Union-find over an array of parents, below 2^31. A parent never exceeds its child, so a set's
     * root is its first member. */

    /* Hangs each link's right member under the set of its left one. Both lists ascend, each right
     * one is greater than its left one and is in no set yet. Where one of them thereby joins
     * two sets, that is appended to `joins`. Overwrites the left list. */
    void (*link)(uint32_t *parent, gb_pairs links, gb_pairs *joins);
    /* Unites pairs until at most `leave` remain to be done, and leaves those in the list. */
    void (*unite)(uint32_t *parent, gb_pairs *joins, size_t leave);
    /* Makes `count` parents roots, given that those before `first` are. */
    void (*flatten)(uint32_t *parent, uint32_t first, size_t count);
    /* Replaces each member of the list by its parent. */
    void (*look_up)(const uint32_t *parent, uint32_t *list, size_t count);
} gb_kernels;

/* The index-th of the kernels that this CPU can run, slowest first. NULL past the last. */
const gb_kernels *gb_kernels_at(size_t index);

/* The one that GRIDBATCH_KERNEL names, else the fastest. A usage error if this CPU lacks it. */
const gb_kernels *gb_kernels_choose(gb_error *error);
