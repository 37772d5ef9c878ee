/* Telling a change of speed from noise. On a shared machine, noise is mostly a stall that hits a
 * few cases hard. So a group's change counts if it is broad, outlasting the removal of the cases
 * that moved most, or if it is deep, with more time in it than stalls explain. */
#include "report/study/changes.h"

#include "base/buffer.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct noise_model {
    double case_share, case_ns; /* how far one case may move, beside its measured spread */
    double group_ns;            /* the least change of a group that counts unless unanimous */
    double stall_ns;            /* how much of a group's change may be stalls */
} noise_model;

static const noise_model timed_once = {0.2, 5e6, 1e6, 25e6};
static const noise_model timed_repeatedly = {0.1, 50e3, 100e3, 0};

static double change_ns(const gb_match *pair) {
    return (double)pair->new_ns - (double)pair->old_ns;
}

static double beyond_noise_ns(const gb_match *pair, const noise_model *model) {
    double spread_ns =
        (pair->before ? (double)pair->before->spread_ns : 0) + (double)pair->after->spread_ns;
    double noise =
        model->case_share * (double)GB_MIN(pair->old_ns, pair->new_ns) + model->case_ns + spread_ns;
    return fabs(change_ns(pair)) > noise ? change_ns(pair) - copysign(noise, change_ns(pair)) : 0;
}

static int order_texts(const char *one, const char *other) {
    return strcmp(one ? one : "", other ? other : "");
}

static int order_groups(const gb_match *one, const gb_match *other) {
    int order = order_texts(one->solution, other->solution);
    return order ? order : order_texts(one->after->problem, other->after->problem);
}

static int order_by_group_then_change(const void *left, const void *right) {
    const gb_match *one = *(const gb_match *const *)left;
    const gb_match *other = *(const gb_match *const *)right;
    int order = order_groups(one, other);
    return order ? order : GB_ORDER(change_ns(one), change_ns(other));
}

/* Without the quarter of the cases that moved most, the rest still moved the same way: by
 * `least_ns`, and by a tenth or half as much as the whole. `pairs` are in the order of change. */
static bool is_broad(const gb_match *const *pairs, size_t count, double ratio, double least_ns) {
    size_t dropped = count < 2 ? 0 : (count + 3) / 4;
    if (ratio < 1)
        pairs += dropped;
    double old_ns = 0, new_ns = 0;
    for (size_t i = 0; i < count - dropped; i++) {
        old_ns += (double)pairs[i]->old_ns;
        new_ns += (double)pairs[i]->new_ns;
    }
    double moved = ratio > 1 ? new_ns / old_ns - 1 : 1 - new_ns / old_ns;
    return fabs(new_ns - old_ns) >= least_ns && moved >= GB_MIN(0.1, fabs(ratio - 1) / 2);
}

/* However short the cases are, chance seldom comes near to doubling or halving every one. */
static bool is_unanimous(const gb_match *const *pairs, size_t count, double ratio) {
    for (size_t i = 0; i < count; i++) {
        double own = (double)pairs[i]->new_ns / (double)pairs[i]->old_ns;
        if ((ratio > 1 ? own : 1 / own) < 1.8)
            return false;
    }
    return true;
}

static gb_speed_group weigh_group(const gb_match *const *pairs, size_t count,
                                  const noise_model *model) {
    gb_speed_group group = {
        .problem = pairs[0]->after->problem, .solution = pairs[0]->solution, .cases = count};
    double beyond_ns = 0;
    for (size_t i = 0; i < count; i++) {
        group.old_ns += (double)pairs[i]->old_ns;
        group.new_ns += (double)pairs[i]->new_ns;
        beyond_ns += pairs[i]->beyond_noise_ns;
    }
    double ratio = group.new_ns / group.old_ns;
    bool measurable = fabs(group.new_ns - group.old_ns) > model->group_ns;
    bool deep = (ratio > 1 ? beyond_ns : -beyond_ns) > model->stall_ns;
    bool broad = is_broad(pairs, count, ratio, model->group_ns / 2);
    bool unanimous = is_unanimous(pairs, count, ratio);
    group.real = measurable ? deep || broad || unanimous : unanimous && count >= 3;
    return group;
}

bool gb_weigh_speeds(gb_changes *changes, gb_error *error) {
    const noise_model *model = changes->repeated ? &timed_repeatedly : &timed_once;
    const gb_match **timed = calloc(changes->pair_count + 1, sizeof(const gb_match *));
    if (!timed)
        return gb_fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < changes->pair_count; i++) {
        gb_match *pair = &changes->pairs[i];
        if (!pair->timed)
            continue;
        pair->beyond_noise_ns = beyond_noise_ns(pair, model);
        timed[count++] = pair;
    }
    qsort(timed, count, sizeof(const gb_match *), order_by_group_then_change);

    gb_buffer groups = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order_groups(timed[first], timed[end]) == 0)
            changes->pairs[timed[end++] - changes->pairs].group =
                groups.size / sizeof(gb_speed_group);
        gb_speed_group group = weigh_group(timed + first, end - first, model);
        gb_buffer_append(&groups, &group, sizeof group);
    }
    free(timed);
    changes->groups = (gb_speed_group *)(void *)groups.data;
    changes->group_count = groups.size / sizeof(gb_speed_group);
    return !groups.failed || gb_fail_memory(error);
}

bool gb_group_moved(const gb_speed_group *group) {
    return group->real && fabs(group->new_ns / group->old_ns - 1) >= GB_DRIFT;
}

const char *gb_group_verdict(const gb_speed_group *group, double percent) {
    return gb_too_slow(group, percent)     ? "too slow"
           : !gb_group_moved(group)        ? "within noise"
           : group->new_ns > group->old_ns ? "slower"
                                           : "faster";
}

static int order_by_size_of_change(const void *left, const void *right) {
    const gb_match *one = *(const gb_match *const *)left;
    const gb_match *other = *(const gb_match *const *)right;
    int order = GB_ORDER(fabs(other->beyond_noise_ns), fabs(one->beyond_noise_ns));
    return order ? order : GB_ORDER(one, other);
}

const gb_match **gb_pairs_by_move(const gb_changes *changes, bool all, gb_error *error) {
    const gb_match **pairs = gb_allocate(changes->pair_count + 1, sizeof(const gb_match *), error);
    size_t count = 0;
    for (size_t i = 0; pairs && i < changes->pair_count; i++)
        if (changes->pairs[i].timed && (all || changes->pairs[i].beyond_noise_ns != 0))
            pairs[count++] = &changes->pairs[i];
    if (count)
        qsort(pairs, count, sizeof(const gb_match *), order_by_size_of_change);
    return pairs;
}
