/* What happened in one run: everything that a report holds. */
#pragma once

#include "base/arena.h"
#include "result/record.h"
#include "set/set.h"

typedef struct gb_machine {
    const char *cpu, *kernel, *gzip;
    uint32_t threads;
    const char *host; /* NULL if unknown */
} gb_machine;

typedef struct gb_limits {
    uint64_t time_ns, memory_bytes, output_bytes;
    bool counts_all_output; /* standard error and written files too */
} gb_limits;

typedef struct gb_solution {
    const char *path;    /* as given */
    const char *message; /* the compiler's complaint, or NULL */
} gb_solution;

/* One of the runs that a merged run was made from. */
typedef struct gb_part {
    char started[32];
    gb_machine machine;
    uint64_t wall_ns, cpu_ns, peak_memory_bytes;
    gb_shard shard;
    uint64_t set_identity;
} gb_part;

/* What a run held its answers to. */
typedef struct gb_checks {
    bool stated;  /* reports of the first release do not say */
    bool answers; /* were compared; if not, the rest is mostly unset */
    bool update;  /* the expected files were written */
    bool outputs; /* stored ones were judged too */
    /* Each may be NULL. The comparison is "problem", "lines", "tokens", "exact" or "checker". */
    const char *comparison, *problem, *checker, *protocol;
    const char *package; /* a line on what was taken from a package, or NULL */
    bool promises;       /* the solutions are its submissions, and were held to their promises */
    const char *sandbox; /* what programs were kept from, "off" or "mixed"; or NULL */
    bool has_tolerance;
    double tolerance;
    unsigned expected; /* a bit for each status of --expect */
    uint64_t files;    /* of a shard: a digest of all shards' expected files and --outputs, or 0 */
    uint64_t programs; /* a digest of the solutions' and the checker's files, or 0 */
} gb_checks;

/* A reason to fail that belongs to no single case. */
typedef enum gb_reason_kind {
    GB_REASON_TROUBLE,
    GB_REASON_INTERRUPTED,
    GB_REASON_ODD_SHARD, /* doubled or foreign */
    GB_REASON_UNLIKE_CHECKS,
    GB_REASON_MISSING_SHARD,
    GB_REASON_EXPECTATION,
    GB_REASON_UNFINISHED,
    GB_REASON_FINDING, /* of a bench or a comparison, or a broken promise */
    GB_REASON_KIND_COUNT
} gb_reason_kind;

typedef struct gb_reason {
    gb_reason_kind kind;
    bool stored; /* it was there before the run was last merged */
    const char *message;
    struct gb_reason *next;
} gb_reason;

/* See result/outcome.h. */
typedef struct gb_outcome {
    bool passed;
    bool lost_reason;   /* for want of memory; it fails the run all the same */
    gb_reason *reasons; /* in the run's arena */
    char headline[320];
} gb_outcome;

/* Strings are static, the set's, or in the arena. */
typedef struct gb_run {
    const char *version, *command;
    const char *label; /* the user's name for it, or NULL */
    gb_strings sets;   /* their paths as given */
    char started[32];  /* as 2026-12-25T09:30:00Z */
    gb_machine machine;
    uint64_t began_ns; /* gb_now_ns at the start; not stored */
    uint64_t wall_ns, cpu_ns, peak_memory_bytes;
    uint64_t crew_cpu_ns, crew_memory_bytes; /* which gb_run_end adds to those; not stored */
    uint32_t repeat;                         /* 0 without --repeat */
    gb_shard shard;
    uint64_t set_identity;
    size_t left_out; /* files that belong to no case */

    gb_part *parts; /* in the arena; none unless merged */
    size_t part_count;

    gb_limits limits;       /* if there are solutions */
    gb_solution *solutions; /* in the arena */
    size_t solution_count;

    gb_record *records; /* with solutions, all the first one's cases, then the second's, ... */
    size_t record_count;
    gb_checks checks;
    gb_outcome outcome;
    gb_arena arena;
} gb_run;

/* Starts the clock and describes this machine. `threads` 0 is the default. */
bool gb_run_begin(gb_run *run, const char *command, unsigned threads, gb_error *error);
/* Keeps copies. */
bool gb_run_name_sets(gb_run *run, gb_strings paths, gb_error *error);
/* Makes `copies` skipped records for each case, one per solution. The set must outlive the run. */
bool gb_run_add_cases(gb_run *run, const gb_set *set, size_t copies, gb_error *error);
/* False, with the record saying why, for a case that has a fault or no input. */
bool gb_record_admit(gb_record *record, const gb_case *item);

/* Whether --resume kept any output. */
bool gb_run_reuses(const gb_run *run);
/* Stops the clock. */
void gb_run_end(gb_run *run);
void gb_run_free(gb_run *run);
