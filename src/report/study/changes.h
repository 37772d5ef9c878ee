/* What changed between two runs. docs/reports.md gives the rules that tell change from noise. */
#pragma once

#include "result/run.h"

/* Whole runs drift by about this share, however steady their cases are. */
#define GB_DRIFT 0.05

typedef enum gb_change {
    GB_UNCHANGED,
    GB_NEWLY_FAILS, /* also a case that is added and fails */
    GB_GONE,        /* removed, or now skipped */
    GB_FIXED,
    GB_OTHER_VERDICT,
    GB_ADDED,
    GB_CHANGE_COUNT
} gb_change;

typedef struct gb_match {
    const gb_record *before, *after; /* one of them may be NULL */
    const char *name;
    const char *solution; /* NULL unless a run has several */
    gb_change change;
    size_t group; /* if timed */
    bool input_changed;
    bool timed; /* ok in both, on the same input: the rest is set */
    uint64_t old_ns, new_ns;
    size_t failing_since;   /* in a trend, the run from which `after` has kept failing */
    double beyond_noise_ns; /* negative if faster; 0 if within noise */
} gb_match;

/* The timed pairs of one problem and solution. */
typedef struct gb_speed_group {
    const char *problem, *solution; /* either may be NULL */
    size_t cases;
    double old_ns, new_ns;
    bool real; /* the difference is more than noise */
} gb_speed_group;

typedef struct gb_changes {
    gb_match *pairs; /* by solution, then name */
    size_t pair_count;
    gb_speed_group *groups;
    size_t group_count;
    size_t counts[GB_CHANGE_COUNT], changed_inputs, renamed;
    bool repeated; /* both runs measured their spread */
} gb_changes;

/* Pairs the cases, and leaves the speeds unweighed. Borrows from both runs. The caller frees the
 * changes, even after a failure. */
bool gb_match_runs(const gb_run *before, const gb_run *after, gb_changes *changes, gb_error *error);
void gb_changes_free(gb_changes *changes);

/* Sets `beyond_noise_ns` in the timed pairs, and makes the groups. */
bool gb_weigh_speeds(gb_changes *changes, gb_error *error);

/* Whether the group got at least `percent` slower, noise or not. Never for a negative percent. */
static inline bool gb_over_limit(const gb_speed_group *group, double percent) {
    return percent >= 0 && group->new_ns >= group->old_ns * (1 + percent / 100);
}

static inline bool gb_too_slow(const gb_speed_group *group, double percent) {
    return group->real && gb_over_limit(group, percent);
}

const char *gb_change_name(gb_change change);
/* By more than both noise and drift. */
bool gb_group_moved(const gb_speed_group *group);
/* "too slow", "slower", "faster" or "within noise". */
const char *gb_group_verdict(const gb_speed_group *group, double percent);
/* The timed pairs that moved beyond noise, or all, by how far; it ends in NULL. The caller frees
 * it. */
const gb_match **gb_pairs_by_move(const gb_changes *changes, bool all, gb_error *error);
