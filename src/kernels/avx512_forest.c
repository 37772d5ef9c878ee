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
    gb_pairs out = *joins;
    __m512i last_children = _mm512_setzero_si512(), last_sets = last_children;
    for (size_t at = 0; at < links.count; at += 16) {
        __mmask16 live = live_lanes(at, links.count);
        __m512i children = _mm512_loadu_si512(links.right + at);
        __m512i sets = gather_ascending(parent, live, links.left + at);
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

/* Whether most pairs begin with the member that the one before ends with. */
static bool forms_chains(gb_pairs pairs) {
    size_t chained = 0;
    for (size_t at = 0; at + 16 < pairs.count; at += 16)
        chained += (size_t)__builtin_popcount(_mm512_cmpeq_epi32_mask(
            _mm512_loadu_si512(pairs.right + at), _mm512_loadu_si512(pairs.left + at + 1)));
    return 2 * chained > pairs.count;
}

/* One step of Rem's algorithm for every pair. Lanes may overwrite each other's work, so a pair is
 * passed on, as its two parents, until these are the same. Pairs that form a chain climb it side
 * by side and gain little from each other, so they go one by one, as does what a few rounds leave.
 */
static void unite(uint32_t *parent, gb_pairs *joins, size_t leave) {
    gb_pairs todo = *joins;
    for (int rounds = forms_chains(todo) ? 0 : GB_UNITE_ROUNDS; rounds && todo.count > leave;
         rounds--) {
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
    if (todo.count > leave)
        gb_unite_one_by_one(parent, joins, leave);
}

/* flatten and look_up stay as for AVX2, which is faster than gathers. */
void gb_fill_avx512_forest(gb_kernels *kernels) {
    kernels->link = link;
    kernels->unite = unite;
}
