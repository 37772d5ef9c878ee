/* The figures that are worked out from a run's records. docs/reports.md defines each. */
#pragma once

#include "base/buffer.h"
#include "result/run.h"

typedef struct gb_tally {
    size_t cases, failed;
    size_t by_status[GB_STATUS_COUNT];
} gb_tally;

typedef struct gb_statistics {
    gb_tally tally;
    size_t reused, updated;
    uint64_t cells;
    uint64_t busy_ns, cpu_wait_ns;

    /* Of the timed cases alone. */
    size_t timed;
    uint64_t timed_cells;
    uint64_t phase_ns[GB_PHASE_COUNT], total_ns;
    uint64_t p50_ns, p95_ns, p99_ns;
    const gb_record *slowest; /* NULL if none was timed */

    double busy_share; /* of the time that the threads had, from 0 to 1 */
    double cases_per_second, cells_per_second;
} gb_statistics;

/* How one solution did. */
typedef struct gb_standing {
    gb_tally tally;
    gb_status status;         /* of its first failure, else skipped if any case is, else ok */
    const gb_record *slowest; /* NULL if none was timed */
    uint64_t slowest_ns;      /* CPU time, or the wall time of a program that hung */
    uint64_t peak_memory_bytes;
} gb_standing;

/* How the cases of one problem did. */
typedef struct gb_problem_tally {
    const char *name; /* "" for those that none took */
    gb_tally tally;
    uint64_t total_ns;
} gb_problem_tally;

/* Whether the record's times are those of doing the work. */
static inline bool gb_record_timed(const gb_record *record) {
    return record->status != GB_STATUS_SKIPPED && record->status != GB_STATUS_COMPILE_ERROR &&
           !record->reused;
}

/* A solution in a language that cannot be run has records, but no times. */
static inline bool gb_record_ran(const gb_record *record) {
    return gb_record_timed(record) && record->total_ns;
}

/* How long the case held its thread. */
static inline uint64_t gb_record_elapsed_ns(const gb_record *record) {
    return record->elapsed_ns ? record->elapsed_ns : record->total_ns;
}

void gb_tally_add(gb_tally *tally, gb_status status);

bool gb_run_statistics(const gb_run *run, gb_statistics *statistics, gb_error *error);

typedef struct gb_remark {
    char text[160];
} gb_remark;

/* A sentence if the threads were starved, and otherwise empty. */
gb_remark gb_starvation(const gb_statistics *statistics);

/* Whether the run was given problems by name, as plug-ins, and its cases are of more than one. */
bool gb_run_has_several_problems(const gb_run *run);
/* If so, appends a gb_problem_tally for each, in the order of their cases. */
bool gb_run_tally_problems(const gb_run *run, gb_buffer *tallies);

/* One for each solution. The caller frees the array. */
gb_standing *gb_run_standings(const gb_run *run, gb_error *error);

/* The share of the time limit that a timed solution's slowest case left unused; negative if over.
 */
double gb_standing_margin(const gb_standing *standing, const gb_limits *limits);

/* Whether a reason says that the solution broke its promise. Such a reason starts with its path. */
bool gb_solution_breaks_promise(const gb_run *run, size_t solution);

/* A run's records as a table of cases by solutions. */

typedef struct gb_verdict_table {
    size_t case_count, solution_count;
    const char **names;      /* in natural order */
    const gb_record **cells; /* case by case */
} gb_verdict_table;

bool gb_verdict_table_make(gb_verdict_table *table, const gb_run *run, gb_error *error);
void gb_verdict_table_free(gb_verdict_table *table);

/* NULL where a merged or edited report has no such record. */
static inline const gb_record *gb_verdict_at(const gb_verdict_table *table, size_t item,
                                             size_t solution) {
    return table->cells[item * table->solution_count + solution];
}
