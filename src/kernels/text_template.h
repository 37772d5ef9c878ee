/* The kernels for text, for a tier that has defined three things on 64 characters:
 *   uint64_t match(const char *text, char wanted)
 *   void spell(uint64_t low, uint64_t high, const char cells[3], char *text), for codes 0, 1, 3
 *   uint64_t copy_word(const char *text, const uint8_t cells[16], char *copy), giving the foreign
 * A tier that defines GB_OWN_PACK_WORDS brings its own pack_words too.
 */
#pragma once

#include "kernels/tiers.h"

#include <string.h>

/* Packs a word, and returns the bits of its characters that are no cells. */
static inline __attribute__((always_inline)) uint64_t
pack_word(const char *text, const char cells[3], uint64_t mask, uint64_t *low, uint64_t *high) {
    uint64_t threes = high ? match(text, cells[2]) & mask : 0;
    uint64_t set = (match(text, cells[1]) & mask) | threes;
    *low = set;
    if (high)
        *high = threes;
    return ~(set | match(text, cells[0])) & mask;
}

#ifndef GB_OWN_PACK_WORDS
/* Packs whole words, and returns whether all their characters are cells. */
static inline __attribute__((always_inline)) bool
pack_words(const char *text, size_t words, const char cells[3], uint64_t *low, uint64_t *high) {
    uint64_t foreign = 0;
    for (size_t word = 0; word < words; word++)
        foreign |= pack_word(text + 64 * word, cells, UINT64_MAX, low++, high ? high++ : NULL);
    return !foreign;
}
#endif

static inline bool ends_rightly(const char *text, gb_text_rows shape, size_t end_size) {
    return (end_size < 1 || text[shape.cols] == shape.line_end[0]) &&
           (end_size < 2 || text[shape.cols + 1] == shape.line_end[1]);
}

static inline __attribute__((always_inline)) size_t pack_rows(const char *text, gb_text_rows shape,
                                                              const char cells[3], uint64_t *low,
                                                              uint64_t *high) {
    size_t whole = shape.cols / 64, end_size = strlen(shape.line_end);
    uint64_t tail = (UINT64_C(1) << shape.cols % 64) - 1;
    for (size_t row = 0; row < shape.rows; row++, text += shape.cols + end_size) {
        if (!ends_rightly(text, shape, end_size) || !pack_words(text, whole, cells, low, high) ||
            pack_word(text + 64 * whole, cells, tail, low + whole, high ? high + whole : NULL))
            return row;
        low += whole + 1;
        if (high)
            high += whole + 1;
    }
    return shape.rows;
}

static size_t pack(const char *text, gb_text_rows shape, const char cells[2], uint64_t *bits) {
    return pack_rows(text, shape, (const char[3]){cells[0], cells[1]}, bits, NULL);
}

static size_t pack_codes(const char *text, gb_text_rows shape, const char cells[4], uint64_t *low,
                         uint64_t *high) {
    return pack_rows(text, shape, (const char[3]){cells[0], cells[1], cells[3]}, low, high);
}

/* A row's last word overshoots; the line end and the next row then overwrite that. */
static inline __attribute__((always_inline)) void unpack_rows(const uint64_t *low,
                                                              const uint64_t *high, size_t rows,
                                                              size_t cols, const char cells[3],
                                                              char *text) {
    for (size_t row = 0; row < rows; row++, text += cols + 1) {
#pragma GCC unroll 4
        for (size_t word = 0; word <= cols / 64; word++)
            spell(*low++, high ? *high++ : 0, cells, text + 64 * word);
        text[cols] = '\n';
    }
}

static void unpack(const uint64_t *low, const uint64_t *high, size_t rows, size_t cols,
                   const char cells[4], char *text) {
    /* A copy cannot alias the text, so it stays in registers. */
    const char used[3] = {cells[0], cells[1], cells[3]};
    if (high)
        unpack_rows(low, high, rows, cols, used, text);
    else
        unpack_rows(low, NULL, rows, cols, used, text);
}

static size_t copy_rows(const char *text, gb_text_rows shape, const uint8_t cells[16], char *rows) {
    size_t whole = shape.cols / 64, end_size = strlen(shape.line_end);
    uint8_t table[16]; /* a copy cannot alias the rows */
    memcpy(table, cells, sizeof table);
    for (size_t row = 0; row < shape.rows;
         row++, text += shape.cols + end_size, rows += shape.cols + 1) {
        uint64_t foreign = !ends_rightly(text, shape, end_size);
        for (size_t word = 0; word < whole; word++)
            foreign |= copy_word(text + 64 * word, table, rows + 64 * word);
        if (foreign | (copy_word(text + 64 * whole, table, rows + 64 * whole) &
                       ((UINT64_C(1) << shape.cols % 64) - 1)))
            return row;
        rows[shape.cols] = '\n';
    }
    return shape.rows;
}

static void select_cells(const char *text, size_t size, const uint8_t cells[16], uint64_t *bits) {
    uint8_t table[16];
    char unused[64];
    memcpy(table, cells, sizeof table);
    for (size_t word = 0; word <= size / 64; word++)
        bits[word] = ~copy_word(text + 64 * word, table, unused);
    bits[size / 64] &= (UINT64_C(1) << size % 64) - 1;
}

static void fill_text(gb_kernels *kernels) {
    kernels->select = select_cells;
    kernels->copy_rows = copy_rows;
    kernels->pack = pack;
    kernels->pack_codes = pack_codes;
    kernels->unpack = unpack;
}
