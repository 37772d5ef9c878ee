/* What `bench` measured, and what follows from it. */
#pragma once

#include "report/study/study.h"

/* What is taken from each round. The first four are the phases. */
typedef enum gb_reading {
    GB_READING_WALL = GB_PHASE_COUNT,
    GB_READING_FLOOR,
    GB_READING_MEMORY,
    GB_READING_INFLATING, /* the part of reading and checking that the floor does not explain, for
                             compressed cases */
    GB_READING_LONGEST,   /* case, without its waiting for a CPU */
    GB_READING_BUSY,      /* all cases together */
    GB_READING_CPU_WAIT,  /* the part of that in which they waited for a CPU */
    GB_READING_SCAN,      /* until the first case began */
    GB_READING_COUNT
} gb_reading;

typedef struct gb_configuration {
    unsigned threads;
    const char *kernel;
    double *rounds;           /* reading by reading, round by round */
    const char *longest_case; /* in the latest round; printable */
    /* gb_bench_conclude sets the rest. */
    double median[GB_READING_COUNT];
    double spread_ns, speedup, efficiency;
} gb_configuration;

typedef struct gb_bench {
    gb_study study;
    gb_configuration *configurations; /* kernel by kernel, with ascending threads */
    size_t count, rounds;
    size_t finished; /* rounds, which an interruption leaves fewer */
    unsigned cpus;
    size_t cases;
    uint64_t cells;
    const gb_configuration *best; /* the one to use; NULL if nothing was measured */
    const char *limit;            /* what holds it back */
} gb_bench;

/* Takes the readings of a run and of its floor, which both passed. */
void gb_bench_note(gb_bench *bench, gb_configuration *configuration, size_t round,
                   const gb_set *set, const gb_run *run, const gb_run *floor);
/* Fills the study. If a run failed, nothing counts as measured. */
void gb_bench_conclude(gb_bench *bench);
/* The members after the opening, each after a comma. */
void gb_bench_write_json(gb_sink *sink, const gb_bench *bench);
/* Returns the number of columns, of which the last is "message". */
unsigned gb_bench_write_csv(gb_sink *sink, const gb_bench *bench);
