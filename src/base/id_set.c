#include "base/id_set.h"

#include "base/numbers.h"

#include <stdlib.h>

bool gb_id_set_add(gb_id_set *set, uint64_t id) {
    return gb_buffer_append(&set->ids, &id, sizeof id);
}

void gb_id_set_sort(gb_id_set *set) {
    if (set->ids.size)
        qsort(set->ids.data, set->ids.size / sizeof(uint64_t), sizeof(uint64_t), gb_order_u64);
}

bool gb_id_set_has(const gb_id_set *set, uint64_t id) {
    return set->ids.size &&
           bsearch(&id, set->ids.data, set->ids.size / sizeof id, sizeof id, gb_order_u64);
}
