#include "problems/islands/forest.h"

#include "base/numbers.h"

void gb_forest_plant(uint32_t *parent, uint32_t first, size_t count) {
    for (uint32_t i = 0; i < count; i++)
        (parent + first)[i] = first + i;
}

/* Rem's algorithm: climb from the larger parent, and hang each step under the smaller. */
void gb_forest_unite(uint32_t *parent, uint32_t a, uint32_t b) {
    for (;;) {
        uint32_t above_a = parent[a], above_b = parent[b];
        uint32_t smaller = GB_MIN(above_a, above_b), larger = GB_MAX(above_a, above_b);
        uint32_t climber = above_a > above_b ? a : b, other = a ^ b ^ climber;
        parent[climber] = smaller;
        if ((larger == smaller) | (larger == climber))
            return;
        a = larger;
        b = other;
    }
}

void gb_forest_link(uint32_t *parent, uint32_t *older, uint32_t *newer, size_t count) {
    /* Most links are a newcomer's first, and only copy a parent. This loop has no branch to
     * mispredict: it sets aside the few that join two sets. */
    size_t joins = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t child = newer[i], offered = parent[parent[older[i]]], held = parent[child];
        parent[child] = GB_MIN(offered, held);
        older[joins] = offered;
        newer[joins] = held;
        joins += (held != child) & (held != offered);
    }
    for (size_t i = 0; i < joins; i++)
        gb_forest_unite(parent, older[i], newer[i]);
}

void gb_forest_flatten(uint32_t *parent, uint32_t first, size_t count) {
    for (size_t i = first; i < first + count; i++)
        parent[i] = parent[parent[i]];
}
