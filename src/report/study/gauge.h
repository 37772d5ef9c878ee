/* One figure over a series of runs, with the last held against a baseline.
 *
 * The baseline is the best three runs in a row: those with the least sum, so that a bad night is
 * seldom among them. A recent average would follow a creep, and the median of all runs would forget
 * a speed-up. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    GB_BASELINE_RUNS = 3
};

typedef enum gb_judgement {
    GB_NO_BASELINE,
    GB_BETTER,
    GB_STEADY,
    GB_WORSE,
    GB_EXCUSED, /* over the limit, but that may be noise */
    GB_OVER_LIMIT
} gb_judgement;

typedef struct gb_gauge {
    double *values; /* one for each run; less is better, and 0 is a run that does not count */
    size_t count;
    double limit; /* the percent by which it may exceed the baseline, or negative */
    /* gb_gauge_judge sets the rest. */
    size_t baseline[GB_BASELINE_RUNS], baseline_count; /* runs; fewer in a short history */
    double level, top;                                 /* their median, and their range's end */
    double now;
    double noise; /* the usual change from one run to the next, as a share; 0 of few runs */
    gb_judgement judgement;
} gb_gauge;

/* `scratch` has room for a value of each run. */
void gb_gauge_judge(gb_gauge *gauge, double *scratch);
/* The median of a series over the runs of the gauge's baseline; 0 if it has no value there. */
double gb_gauge_level_of(const gb_gauge *gauge, const double *values);
bool gb_gauge_exceeds(const gb_gauge *gauge, double level, double now);

/* A run at which the figure moved to a new level, and stayed for three runs or to the end. */
typedef struct gb_level_step {
    size_t run;
    double before, after;
} gb_level_step;

/* Finds the next step of a judged gauge. Start with all zero. */
bool gb_gauge_next_step(const gb_gauge *gauge, gb_level_step *step);
