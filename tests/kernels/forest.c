/* The kernels of union-find. */
#include "trial.h"

#include <string.h>

/* The first `joined` members hang in trees, which in some trials are long chains. */
static uint32_t *random_forest(size_t members, size_t joined) {
    uint32_t *parent = new_list(members), reach = below(2) ? 1 + below(3) : UINT32_MAX;
    for (uint32_t i = 0; i < members; i++)
        parent[i] = i && i < joined && by_density() ? i - 1 - below(i < reach ? i : reach) : i;
    return parent;
}

static uint32_t root_of(const uint32_t *parent, uint32_t member) {
    while (parent[member] != member)
        member = parent[member];
    return member;
}

/* For each member, the first of its set, once the pairs are united too. */
static uint32_t *partition(const uint32_t *parent, size_t members, gb_pairs pairs) {
    uint32_t *first = new_list(members);
    for (uint32_t i = 0; i < members; i++) {
        REQUIRE(parent[i] <= i);
        first[i] = parent[i] == i ? i : first[parent[i]];
    }
    for (size_t i = 0; i < pairs.count; i++) {
        REQUIRE(pairs.left[i] < members && pairs.right[i] < members);
        uint32_t a = root_of(first, pairs.left[i]), b = root_of(first, pairs.right[i]);
        first[a > b ? a : b] = a > b ? b : a;
    }
    for (size_t i = 0; i < members; i++)
        first[i] = first[first[i]];
    return first;
}

static bool same_lists(const uint32_t *left, const uint32_t *right, size_t count) {
    return memcmp(left, right, count * sizeof *left) == 0;
}

static gb_pairs random_pairs(size_t count, size_t room, size_t members) {
    gb_pairs pairs = new_pairs(room);
    uint32_t spread = below(2) ? (uint32_t)members : 4;
    for (; pairs.count < count; pairs.count++) {
        pairs.left[pairs.count] = below(members);
        pairs.right[pairs.count] = (pairs.left[pairs.count] + below(spread)) % (uint32_t)members;
    }
    return pairs;
}

/* Moves the right members down among the left ones, as in a band of several strips. Returns the
 * first right one. */
static uint32_t overlap(gb_pairs links, uint32_t upper, uint32_t distance) {
    for (size_t i = 0; i < links.count; i++) {
        uint32_t right = links.right[i] - upper + distance;
        links.left[i] = links.left[i] < right ? links.left[i] : right - 1;
        links.right[i] = right;
    }
    return links.count ? links.right[0] : upper;
}

/* Both lists ascend, as those of locate do, in steps that are short or long. */
static void check_link(void) {
    gb_pairs links = new_pairs(trial.size);
    uint32_t step = below(2) ? 2 : 12, upper = 1 + below(3);
    for (; links.count < trial.size; links.count++)
        links.left[links.count] = (upper += below(step)) - 1;
    uint32_t members = upper + 1;
    for (size_t i = 0; i < links.count; i++)
        links.right[i] = (members += by_density() ? 0 : 1 + below(2)) - 1;
    if (below(2))
        upper = overlap(links, upper, 1 + below(40));
    members += 40;
    uint32_t *parent = random_forest(members, upper);
    size_t waiting = below(20);
    gb_pairs joins = random_pairs(waiting, waiting + links.count, upper);

    const uint32_t *due = partition(partition(parent, members, joins), members, links);
    trial.kernels->link(parent, links, &joins);
    REQUIRE(joins.count <= waiting + links.count);
    REQUIRE(same_lists(partition(parent, members, joins), due, members));
}

static void check_unite(void) {
    size_t members = 1 + below(3 * trial.size + 2), leave = below(2) ? 0 : below(40);
    uint32_t *parent = random_forest(members, members);
    gb_pairs joins = random_pairs(trial.size, trial.size, members);
    const uint32_t *due = partition(parent, members, joins);
    trial.kernels->unite(parent, &joins, leave);
    REQUIRE(joins.count <= leave);
    REQUIRE(same_lists(partition(parent, members, joins), due, members));
}

static void check_flatten(void) {
    uint32_t first = below(2) ? 0 : below(100);
    size_t end = first + trial.size, members = end + (below(2) ? 0 : below(40));
    uint32_t *parent = random_forest(members, members);
    const uint32_t *due = partition(parent, members, (gb_pairs){0});
    memcpy(parent, due, first * sizeof *parent);
    trial.kernels->flatten(parent, first, trial.size);
    REQUIRE(same_lists(parent, due, end));
    REQUIRE(same_lists(partition(parent, members, (gb_pairs){0}), due, members));
}

static void check_look_up(void) {
    size_t members = 1 + below(3 * trial.size + 2);
    const uint32_t *parent = random_forest(members, members);
    uint32_t *list = new_list(trial.size), *due = new_list(trial.size);
    /* Scattered members, or ascending ones with a stray now and then. */
    bool ascends = below(2);
    for (size_t i = 0, next = 0; i < trial.size; i++, next += below(3))
        due[i] = parent[list[i] = ascends && below(20) && next < members ? (uint32_t)next
                                                                         : below(members)];
    trial.kernels->look_up(parent, list, trial.size);
    REQUIRE(same_lists(list, due, trial.size));
}

void check_forest(void) {
    run_trials(check_link);
    run_trials(check_unite);
    run_trials(check_flatten);
    run_trials(check_look_up);
}
