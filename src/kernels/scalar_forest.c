#include "base/numbers.h"
#include "kernels/tiers.h"

static void look_up(const uint32_t *parent, uint32_t *list, size_t count) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        list[i] = parent[list[i]];
}

/* No branch depends on the data, so none is mispredicted. */
static void link(uint32_t *parent, gb_pairs links, gb_pairs *joins) {
    gb_pairs out = *joins;
    uint32_t last_child = 0, last_set = 0;
    for (size_t i = 0; i < links.count; i++) {
        uint32_t child = links.right[i], set = parent[parent[links.left[i]]];
        parent[child] = set;
        out.left[out.count] = last_set;
        out.right[out.count] = set;
        out.count += (child == last_child) & (set != last_set);
        last_child = child;
        last_set = set;
    }
    *joins = out;
}

/* Rem's algorithm: climb from the larger parent, and hang each step under the smaller. */
static void unite_pair(uint32_t *parent, uint32_t a, uint32_t b) {
    for (;;) {
        uint32_t above_a = parent[a], above_b = parent[b];
        uint32_t smaller = GB_MIN(above_a, above_b), larger = GB_MAX(above_a, above_b);
        uint32_t climber = above_a > above_b ? a : b;
        parent[climber] = smaller;
        if ((larger == smaller) | (larger == climber))
            return;
        b ^= a ^ climber;
        a = larger;
    }
}

void gb_unite_one_by_one(uint32_t *parent, gb_pairs *joins, size_t leave) {
    (void)leave;
    for (size_t i = 0; i < joins->count; i++)
        unite_pair(parent, joins->left[i], joins->right[i]);
    joins->count = 0;
}

/* One step of that for every pair in turn, so that no branch depends on the data. What a few such
 * rounds leave goes one by one. */
static void unite(uint32_t *parent, gb_pairs *joins, size_t leave) {
    gb_pairs todo = *joins;
    for (int rounds = GB_UNITE_ROUNDS; rounds && todo.count > leave; rounds--) {
        size_t count = todo.count;
        todo.count = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t a = todo.left[i], b = todo.right[i], above_a = parent[a], above_b = parent[b];
            uint32_t smaller = GB_MIN(above_a, above_b), larger = GB_MAX(above_a, above_b);
            /* Compilers make a branch of the plain choice. */
            uint32_t climber = a ^ ((a ^ b) & -(uint32_t)(above_a < above_b));
            parent[climber] = smaller;
            todo.left[todo.count] = larger;
            todo.right[todo.count] = smaller;
            todo.count += (larger != smaller) & (larger != climber);
        }
    }
    *joins = todo;
    if (todo.count > leave)
        gb_unite_one_by_one(parent, joins, leave);
}

/* The parents outgrow the L2 cache, and the CPU does not fetch far enough ahead. */
static void flatten(uint32_t *parent, uint32_t first, size_t count) {
    uint32_t *list = parent + first;
    for (; count >= 16; count -= 16, list += 16) {
        __builtin_prefetch(list + 512, 1);
#pragma GCC unroll 16
        for (size_t i = 0; i < 16; i++)
            list[i] = parent[list[i]];
    }
    look_up(parent, list, count);
}

void gb_fill_scalar_forest(gb_kernels *kernels) {
    kernels->link = link;
    kernels->unite = unite;
    kernels->flatten = flatten;
    kernels->look_up = look_up;
}
