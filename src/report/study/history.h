/* Runs in their order, with the last held against the earlier ones. docs/measuring.md has the
 * rules. */
#pragma once

#include "report/csv.h"
#include "report/merge.h"
#include "report/study/changes.h"
#include "report/study/gauge.h"
#include "report/study/study.h"
#include "result/statistics.h"

/* The figures of a whole run, and then that of a problem. */
typedef enum gb_measure {
    GB_WALL,
    GB_CPU,
    GB_MEMORY,
    GB_PROBLEM_TIME,
    GB_MEASURE_COUNT
} gb_measure;

typedef struct gb_tracked {
    gb_measure measure;
    gb_gauge gauge;
    const char *problem, *solution; /* of a problem's time; either may be NULL */
    size_t cases;                   /* of the problem's, those that an earlier run timed too */
} gb_tracked;

/* What the runs say of one of the last run's cases. */
typedef struct gb_past {
    double old_ns, new_ns; /* the first is 0 unless its problem's baseline timed it */
    bool moved;            /* by more than one case's noise */
    bool failing;
    size_t verdicts, flips, failures, absences; /* counts of runs */
    size_t failing_since, last_failure, last_absence;
} gb_past;

/* A case that an earlier run had, and the last has not. */
typedef struct gb_vanished {
    const char *name, *solution;
    size_t last_seen;
} gb_vanished;

typedef struct gb_history {
    gb_study study;
    /* The caller sets these. The runs are then put in order, and narrowed to those that count. */
    gb_stored_run *runs;
    size_t count;
    double limits[GB_MEASURE_COUNT]; /* in percent, or negative */
    const char *since;               /* the label or path of the first run that counts, or NULL */
    bool keep_order;
    bool every_case; /* gets a row with its times, not only those that moved */

    size_t left_out;           /* damaged reports */
    bool lost;                 /* every earlier report is damaged */
    const gb_run *previous;    /* even if `since` leaves it out; NULL on a first night */
    gb_changes changes;        /* of verdicts, since that run */
    gb_statistics *statistics; /* of each run */
    gb_tracked *figures;       /* the whole run's three, and then each problem's */
    size_t figure_count;
    gb_past *pasts; /* by the last run's records */
    gb_buffer vanished;
    unsigned likeness;       /* to the last run, of those earlier ones that are most like it */
    size_t peers, last_peer; /* how many those are, and the newest */
    bool rescaled;           /* some of them had other cases */
} gb_history;

/* Works out the rest, and fills the study. The caller frees it, even after a failure. */
bool gb_history_weigh(gb_history *history, gb_error *error);
void gb_history_free(gb_history *history);

/* As gb_bench_write_json and gb_bench_write_csv. */
void gb_history_write_json(gb_sink *sink, const gb_history *history);
unsigned gb_history_write_csv(gb_csv_writer *csv, const gb_history *history);
bool gb_history_write_junit(gb_sink *sink, const gb_history *history, gb_error *error);

/* The rest serves the history's own files. */

bool gb_history_track(gb_history *history, gb_error *error);
void gb_history_warn(gb_history *history);
bool gb_history_describe(gb_history *history, gb_error *error);

/* What keeps the earlier runs from being a baseline for the measure, or NULL. */
const char *gb_history_obstacle(const gb_history *history, gb_measure measure);
/* Why the measure's gate had nothing to compare; NULL if it had, or was not asked for. */
const char *gb_history_idle_gate(const gb_history *history, gb_measure measure);
const char *gb_measure_name(gb_measure measure);
const char *gb_tracked_name(const gb_tracked *figure);
/* A run's own figure. The CPU time and memory of judged programs count too. */
double gb_run_measure(const gb_run *run, gb_measure measure);
/* An earlier run's figure, as it would have been on the later run's cases. */
bool gb_rescale(const gb_run *before, const gb_run *after, const gb_changes *changes,
                double values[GB_PROBLEM_TIME], bool *rescaled, gb_error *error);

static inline const gb_run *gb_last_run(const gb_history *history) {
    return &history->runs[history->count - 1].run;
}

static inline const gb_past *gb_past_of(const gb_history *history, const gb_record *record) {
    return &history->pasts[record - gb_last_run(history)->records];
}

/* Its label, or else its file. */
static inline const char *gb_run_title(const gb_stored_run *stored) {
    return stored->run.label ? stored->run.label : stored->path;
}
