#include "kernels/tiers.h"

#include <immintrin.h>

/* The lanes that are left of a list, from `at` on. */
static inline __mmask16 live_lanes(size_t at, size_t count) {
    return count - at >= 16 ? 0xffff : (__mmask16)((1U << (count - at)) - 1);
}

static inline __m512i gather(const uint32_t *parent, __mmask16 lanes, __m512i members) {
    return _mm512_mask_i32gather_epi32(members, lanes, members, parent, 4);
}

static inline void append(gb_pairs *pairs, __mmask16 lanes, __m512i left, __m512i right) {
    _mm512_storeu_si512(pairs->left + pairs->count, _mm512_mask_compress_epi32(left, lanes, left));
    _mm512_storeu_si512(pairs->right + pairs->count,
                        _mm512_mask_compress_epi32(right, lanes, right));
    pairs->count += (size_t)__builtin_popcount(lanes);
}

static void look_up(const uint32_t *parent, uint32_t *list, size_t count) {
    for (size_t at = 0; at < count; at += 16)
        _mm512_storeu_si512(list + at,
                            gather(parent, live_lanes(at, count), _mm512_loadu_si512(list + at)));
}

/* Ascending members mostly lie within 64 of the first, and then two permutes beat a gather. */
static inline __m512i gather_ascending(const uint32_t *parent, __mmask16 lanes,
                                       const uint32_t *list) {
    const uint32_t *window = parent + *list;
    __m512i members = _mm512_loadu_si512(list);
    __m512i offsets = _mm512_sub_epi32(members, _mm512_set1_epi32((int)*list));
    if (_mm512_mask_cmpge_epu32_mask(lanes, offsets, _mm512_set1_epi32(64)))
        return gather(parent, lanes, members);
    __m512i near = _mm512_permutex2var_epi32(_mm512_loadu_si512(window), offsets,
                                             _mm512_loadu_si512(window + 16));
    __m512i far = _mm512_permutex2var_epi32(_mm512_loadu_si512(window + 32), offsets,
                                            _mm512_loadu_si512(window + 48));
    return _mm512_mask_blend_epi32(_mm512_test_epi32_mask(offsets, _mm512_set1_epi32(32)), near,
                                   far);
}

static void link(uint32_t *parent, gb_pairs links, gb_pairs *joins) {
    for (size_t at = 0; at < links.count; at += 16)
        _mm512_storeu_si512(links.left + at,
                            gather_ascending(parent, live_lanes(at, links.count), links.left + at));
    gb_pairs out = *joins;
    __m512i last_children = _mm512_setzero_si512(), last_sets = last_children;
    for (size_t at = 0; at < links.count; at += 16) {
        __mmask16 live = live_lanes(at, links.count);
        __m512i children = _mm512_loadu_si512(links.right + at);
        __m512i sets = _mm512_loadu_si512(links.left + at);
        _mm512_mask_i32scatter_epi32(parent, live, children, sets, 4);
        __m512i before = _mm512_alignr_epi32(sets, last_sets, 15);
        __mmask16 again = _mm512_mask_cmpeq_epi32_mask(
            live, children, _mm512_alignr_epi32(children, last_children, 15));
        append(&out, _mm512_mask_cmpneq_epi32_mask(again, sets, before), before, sets);
        last_children = children;
        last_sets = sets;
    }
    *joins = out;
}

/* One step of Rem's algorithm for every pair. Lanes may overwrite each other's work, so a pair is
 * passed on, as its two parents, until these are the same. */
static void unite(uint32_t *parent, gb_pairs *joins, size_t leave) {
    gb_pairs todo = *joins;
    while (todo.count > leave) {
        size_t count = todo.count;
        todo.count = 0;
        for (size_t at = 0; at < count; at += 16) {
            __mmask16 live = live_lanes(at, count);
            __m512i a = _mm512_loadu_si512(todo.left + at), b = _mm512_loadu_si512(todo.right + at);
            __m512i above_a = gather(parent, live, a), above_b = gather(parent, live, b);
            __mmask16 apart = _mm512_mask_cmpneq_epi32_mask(live, above_a, above_b);
            __m512i climber =
                _mm512_mask_blend_epi32(_mm512_cmpgt_epi32_mask(above_a, above_b), b, a);
            _mm512_mask_i32scatter_epi32(parent, apart, climber, _mm512_min_epi32(above_a, above_b),
                                         4);
            append(&todo, apart, above_a, above_b);
        }
    }
    *joins = todo;
}

static void flatten(uint32_t *parent, uint32_t first, size_t count) {
    for (size_t at = 0; at < count; at += 16) {
        __mmask16 live = live_lanes(at, count);
        uint32_t *place = parent + first + at;
        __m512i start = _mm512_set1_epi32((int)(first + at)), above = _mm512_loadu_si512(place);
        /* Four doublings follow any chain within these sixteen to its end. */
        for (int round = 0; round < 4; round++)
            above = _mm512_mask_permutexvar_epi32(above, _mm512_cmpge_epi32_mask(above, start),
                                                  _mm512_sub_epi32(above, start), above);
        _mm512_mask_storeu_epi32(place, live, gather(parent, live, above));
    }
}

void gb_fill_avx512_forest(gb_kernels *kernels) {
    kernels->link = link;
    kernels->unite = unite;
    kernels->flatten = flatten;
    kernels->look_up = look_up;
}
