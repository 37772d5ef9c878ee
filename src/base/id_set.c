#include "base/id_set.h"

#include <stdlib.h>

/* Where the id is, or belongs. Its lowest bit is given up, so that no id is 0. */
static uint64_t *slot_of(const gb_buffer *table, uint64_t id) {
    uint64_t *slots = (uint64_t *)(void *)table->data;
    size_t mask = table->size / sizeof id - 1, at = id >> 1 & mask;
    while (slots[at] && slots[at] != (id | 1))
        at = (at + 1) & mask;
    return &slots[at];
}

static bool grow(gb_buffer *table) {
    size_t size = table->size ? 4 * table->size : 512;
    gb_buffer larger = {calloc(1, size), size, size, table->failed};
    if (!larger.data)
        return !(table->failed = true);
    const uint64_t *slots = (const uint64_t *)(const void *)table->data;
    for (size_t i = 0; i < table->size / sizeof *slots; i++)
        if (slots[i])
            *slot_of(&larger, slots[i]) = slots[i];
    gb_buffer_free(table);
    *table = larger;
    return true;
}

bool gb_id_set_add(gb_id_set *set, uint64_t id) {
    if (4 * set->count * sizeof id >= 3 * set->ids.size && !grow(&set->ids))
        return false;
    uint64_t *slot = slot_of(&set->ids, id);
    set->count += !*slot;
    *slot = id | 1;
    return true;
}

bool gb_id_set_has(const gb_id_set *set, uint64_t id) {
    return set->count && *slot_of(&set->ids, id);
}
