/* What labelling the land and the sea have in common. Inline, to be compiled for each tier. */
#pragma once

#include "problems/islands/survey.h"

static inline uint32_t *gb_parents(const gb_pieces *pieces) {
    return (uint32_t *)(void *)pieces->parents->data;
}

/* With piece 0. */
static inline size_t gb_piece_count(const gb_pieces *pieces, size_t strip) {
    return pieces->first[strip + 1] - pieces->first[strip];
}

static inline gb_intervals gb_strip_intervals(const gb_pieces *pieces, size_t strip,
                                              const uint64_t *skips) {
    return (gb_intervals){gb_plane_row(pieces->starts, strip), skips, pieces->first[strip]};
}

/* Writes whole blocks of sixteen, so that the vector loop needs no tail. */
static inline void gb_count_from(uint32_t first, size_t count, uint32_t *list) {
    for (size_t block = 0; block < count; block += 16, first += 16, list += 16)
        for (uint32_t i = 0; i < 16; i++)
            list[i] = first + i;
}

/* The parents outgrow the L2 cache, and the next strip's lie just behind. */
static inline void gb_prefetch_next_strip(const uint32_t *parents, size_t count) {
    for (size_t i = count; i < 2 * count; i += 16)
        __builtin_prefetch(parents + i, 1, 2);
}

/* A stage walks up to five planes at once, in steps too short for the CPU to see streams in them.
 */
static inline void gb_prefetch_rows(const gb_plane *plane, size_t first, size_t count) {
    for (size_t i = 0; first + count <= plane->rows && i < count * plane->stride; i += 8)
        __builtin_prefetch(gb_plane_row(plane, first) + i);
}

/* Numbers a strip's pieces, once its starts are known. Each is a set of its own. */
static inline bool gb_add_pieces(const gb_survey *survey, gb_pieces *pieces, size_t strip,
                                 gb_error *error) {
    if (gb_cancelled(survey->cancel))
        return gb_fail_cancelled(error);
    uint32_t first = pieces->first[strip];
    size_t count = 1 + survey->kernels->count(gb_plane_row(pieces->starts, strip), survey->words);
    if (!gb_buffer_reserve(pieces->parents, (first + count) * sizeof(uint32_t) + GB_KERNEL_SLACK))
        return gb_fail_memory(error);
    gb_count_from(first, count, gb_parents(pieces) + first);
    gb_prefetch_next_strip(gb_parents(pieces) + first, count);
    pieces->first[strip + 1] = first + (uint32_t)count;
    return true;
}

/* A contact with no start since the contact before it joins the same two pieces again. Adding the
 * `changes` to the gaps between contacts carries each of them up to the next contact. */
static inline uint64_t gb_first_contacts(uint64_t contacts, uint64_t changes) {
    return contacts & ((~contacts + (changes & ~contacts)) | changes);
}

/* Unites the pieces that `marks` joins between a strip and the one above. */
static inline void gb_join_pieces(gb_survey *survey, gb_pieces *pieces, size_t strip,
                                  const uint64_t *marks, const uint64_t *upper_skips,
                                  const uint64_t *lower_skips) {
    const gb_kernels *kernels = survey->kernels;
    kernels->locate(marks, survey->words, gb_strip_intervals(pieces, strip - 1, upper_skips),
                    gb_strip_intervals(pieces, strip, lower_skips), &survey->list);
    kernels->link(gb_parents(pieces), survey->list, &survey->joins);
    kernels->unite(gb_parents(pieces), &survey->joins, GB_JOINS_PUT_OFF);
}

static inline void gb_flatten_strip(const gb_survey *survey, const gb_pieces *pieces,
                                    size_t strip) {
    gb_prefetch_next_strip(gb_parents(pieces) + pieces->first[strip],
                           gb_piece_count(pieces, strip));
    survey->kernels->flatten(gb_parents(pieces), pieces->first[strip],
                             gb_piece_count(pieces, strip));
}
