/* Runs in their order, with the last held against the earlier ones. */
#pragma once

#include "report/csv.h"
#include "report/merge.h"
#include "report/study/changes.h"
#include "report/study/study.h"
#include "result/statistics.h"

typedef enum gb_measure {
    GB_WALL,
    GB_CASE_RATE,
    GB_CELL_RATE,
    GB_MEMORY,
    GB_MEASURE_COUNT
} gb_measure;

enum {
    GB_LEAST_FOR_SPREAD = 3 /* earlier runs */
};

/* One measure of the summary. */
typedef struct gb_shift {
    double before, after; /* the earlier runs' median, and the last run's */
    double noise;         /* by their spread; 0 if they are too few */
    double limit;         /* the caller's: the percent by which it may grow, or negative */
} gb_shift;

typedef struct gb_history {
    gb_study study;
    const gb_stored_run *runs; /* the caller's, as are the next two */
    size_t count;
    double fail_slower;
    gb_shift shifts[GB_MEASURE_COUNT];
    gb_statistics *statistics; /* of each run */
    size_t peers;              /* how many earlier runs stand behind the medians */
    size_t last_peer;          /* the newest of them */
    int likeness;              /* of those to the last run */
    bool same_threads;         /* as the last run's, which these then all have */
    bool cases_comparable;
    gb_changes changes; /* verdicts against the run before, and times against the medians */
    gb_document doubts; /* a block for each */
} gb_history;

/* Works out the rest, with the study's outcome. The caller frees it, even after a failure. */
bool gb_history_weigh(gb_history *history, gb_error *error);
void gb_history_free(gb_history *history);
double gb_history_measure(const gb_history *history, size_t run, gb_measure measure);

bool gb_history_find_doubts(gb_history *history, gb_error *error);
/* These fill the study's document: first with the runs, then with the doubts, problems and cases.
 */
void gb_history_describe_runs(gb_history *history);
bool gb_history_describe_cases(gb_history *history, gb_error *error);
/* As gb_bench_write_json and gb_bench_write_csv. */
void gb_history_write_json(gb_sink *sink, const gb_history *history);
unsigned gb_history_write_csv(gb_csv_writer *csv, const gb_history *history);

static inline bool gb_shift_over_limit(const gb_shift *shift) {
    return shift->limit >= 0 && shift->after > shift->before * (1 + shift->limit / 100);
}

static inline bool gb_shift_fails(const gb_shift *shift) {
    return gb_shift_over_limit(shift) && shift->after - shift->before > shift->noise;
}

static inline bool gb_history_shows_groups(const gb_history *history) {
    return history->cases_comparable || history->fail_slower >= 0;
}

/* Its label, or else its file. */
static inline const char *gb_run_title(const gb_stored_run *stored) {
    return stored->run.label ? stored->run.label : stored->path;
}
