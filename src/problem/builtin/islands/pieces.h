/* What labelling the land and the sea have in common. Inline, to be compiled for each tier. */
#pragma once

#include "problem/builtin/islands/survey.h"

#include <string.h>

static inline uint32_t *gb_parents(const gb_pieces *pieces) {
    return (uint32_t *)(void *)pieces->parents->data;
}

static inline uint64_t *gb_starts(const gb_pieces *pieces, gb_band band) {
    return gb_plane_row(pieces->starts, band.first);
}

static inline uint32_t gb_first_piece(const gb_pieces *pieces, gb_band band) {
    return pieces->ranks[band.at] + 1;
}

static inline size_t gb_piece_count(const gb_pieces *pieces, gb_band band) {
    return pieces->ranks[band.at + band.words] - pieces->ranks[band.at];
}

/* Columns count through all strips, as if those were one row. */
static inline uint32_t gb_piece_at(const gb_pieces *pieces, size_t column) {
    uint64_t earlier = pieces->starts->words[column / 64] << ~column % 64;
    return pieces->ranks[column / 64] + (uint32_t)__builtin_popcountll(earlier);
}

static inline gb_intervals gb_intervals_from(const gb_pieces *pieces, size_t strip,
                                             const uint64_t *skips) {
    return (gb_intervals){gb_plane_row(pieces->starts, strip), skips,
                          pieces->ranks + strip * pieces->starts->stride};
}

/* Writes whole blocks of sixteen, so that there is no tail. */
static inline void gb_count_from(uint32_t first, size_t count, uint32_t *list) {
    typedef uint32_t eight __attribute__((vector_size(32)));
    eight next = (eight){0, 1, 2, 3, 4, 5, 6, 7} + first;
    for (size_t i = 0; i < count; i += 16, next += 16) {
        __builtin_prefetch(list + i + 1024, 1);
        eight after = next + 8;
        memcpy(list + i, &next, sizeof next);
        memcpy(list + i + 8, &after, sizeof after);
    }
}

/* A stage walks up to five planes at once, in steps too short for the CPU to see streams in them.
 */
static inline void gb_prefetch_next(const uint64_t *row, gb_band band) {
#pragma GCC unroll 4
    for (size_t i = band.words; i < 2 * band.words; i += 8)
        __builtin_prefetch(row + i, 0, 2);
}

/* Numbers a band's pieces, once its starts are known. Each is a set of its own. */
static inline bool gb_add_pieces(const gb_survey *survey, gb_pieces *pieces, gb_band band,
                                 gb_error *error) {
    if (gb_cancelled(survey->cancel))
        return gb_fail_cancelled(error);
    survey->kernels->rank(gb_starts(pieces, band), band.words, pieces->ranks + band.at);
    uint32_t first = gb_first_piece(pieces, band);
    size_t count = gb_piece_count(pieces, band);
    if (!gb_buffer_reserve(pieces->parents, (first + count) * sizeof(uint32_t) + GB_KERNEL_SLACK))
        return gb_fail_memory(error);
    gb_count_from(first, count, gb_parents(pieces) + first);
    return true;
}

/* A contact with no start since the contact before it joins the same two pieces again. Adding the
 * `changes` to the gaps between contacts carries each of them up to the next contact. */
static inline uint64_t gb_first_contacts(uint64_t contacts, uint64_t changes) {
    return contacts & ((~contacts + (changes & ~contacts)) | changes);
}

/* Unites the pieces that `marks` joins between each strip of a band and the one above. */
static inline void gb_join_pieces(gb_survey *survey, gb_pieces *pieces, gb_band band,
                                  const uint64_t *marks, const uint64_t *upper_skips,
                                  const uint64_t *lower_skips) {
    const gb_kernels *kernels = survey->kernels;
    gb_pairs all = survey->list;
    kernels->locate(marks, band.words, gb_intervals_from(pieces, band.first - 1, upper_skips),
                    gb_intervals_from(pieces, band.first, lower_skips), &all);
    pieces->contacts += all.count;
    for (size_t at = 0, end; at < all.count; at = end) {
        /* A piece's links stay together. */
        for (end = at + GB_LINKS_AT_ONCE; end < all.count && all.right[end] == all.right[end - 1];)
            end++;
        end = end < all.count ? end : all.count;
        kernels->link(gb_parents(pieces), (gb_pairs){all.left + at, all.right + at, end - at},
                      &survey->joins);
        kernels->unite(gb_parents(pieces), &survey->joins, GB_JOINS_PUT_OFF);
    }
}

static inline void gb_flatten_band(const gb_survey *survey, const gb_pieces *pieces, gb_band band) {
    survey->kernels->flatten(gb_parents(pieces), gb_first_piece(pieces, band),
                             gb_piece_count(pieces, band));
}

/* Clears the survey's bit of each piece of a band that is a root, and returns how many those are.
 */
static inline size_t gb_find_roots(const gb_survey *survey, const gb_pieces *pieces, gb_band band) {
    uint32_t first = gb_first_piece(pieces, band);
    size_t count = gb_piece_count(pieces, band);
    survey->kernels->differ_from_ramp(gb_parents(pieces) + first, count, first, 1, survey->bits);
    return count - survey->kernels->count(survey->bits, count / 64 + 1);
}
