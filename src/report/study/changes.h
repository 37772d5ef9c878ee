/* The cases of two runs in pairs, and how their verdicts changed. */
#pragma once

#include "result/run.h"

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
    bool fails; /* the later run */
    bool input_changed;
} gb_match;

typedef struct gb_changes {
    gb_match *pairs; /* by solution, then name */
    size_t pair_count;
    size_t counts[GB_CHANGE_COUNT], changed_inputs, renamed;
} gb_changes;

/* Borrows from both runs. The caller frees the changes, even after a failure. */
bool gb_match_runs(const gb_run *before, const gb_run *after, gb_changes *changes, gb_error *error);
void gb_changes_free(gb_changes *changes);

const char *gb_change_name(gb_change change);
/* The cases that fail the run, which promised failures do not. */
size_t gb_run_failures(const gb_run *run);
