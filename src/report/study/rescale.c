/* Holding whole runs against each other when their cases differ. The cases that both ran show how
 * much of each run's work the others were. */
#include "report/study/history.h"

#include "base/cpu.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

enum {
    BYTES_PER_CASE = 1024 /* at most, for its names and its record */
};

/* What some of a run's cases took. */
typedef struct work {
    double span_ns;      /* if they alone had shared the threads */
    double cpu_ns;       /* or their time, if the run does not tell */
    double cells;        /* of the largest, one for each thread */
    double program_peak; /* of memory */
} work;

static double program_peak(const gb_run *run) {
    uint64_t peak = 0;
    for (size_t i = 0; run->solution_count && i < run->record_count; i++)
        peak = GB_MAX(peak, run->records[i].peak_memory_bytes);
    return (double)peak;
}

double gb_run_measure(const gb_run *run, gb_measure measure) {
    if (measure == GB_WALL)
        return (double)run->wall_ns;
    if (measure == GB_MEMORY)
        return fmax((double)run->peak_memory_bytes, program_peak(run));
    double cpu_ns = (double)run->cpu_ns;
    for (size_t i = 0; run->solution_count && i < run->record_count; i++)
        cpu_ns += (double)run->records[i].cpu_ns;
    return cpu_ns;
}

/* A case that ended in another way did other work. */
static bool is_shared(const gb_match *pair) {
    return pair->before && pair->after && pair->before->status == pair->after->status &&
           pair->before->reused == pair->after->reused && pair->after->status != GB_STATUS_SKIPPED;
}

/* As the loop does it: the longest first, each on the thread that is free first. */
static double span_of(uint64_t *times, size_t count, size_t threads) {
    double ends[GB_MAX_THREADS] = {0}; /* ascending */
    qsort(times, count, sizeof *times, gb_order_u64);
    while (count--) {
        double end = ends[0] + (double)times[count];
        size_t place = 0;
        for (; place + 1 < threads && ends[place + 1] < end; place++)
            ends[place] = ends[place + 1];
        ends[place] = end;
    }
    return ends[threads - 1];
}

/* `scratch` has room for two numbers for each pair. */
static work work_of(const gb_run *run, const gb_changes *changes, bool later, bool only_shared,
                    uint64_t *scratch) {
    uint64_t *times = scratch, *sizes = scratch + changes->pair_count;
    size_t count = 0, threads = GB_MIN(GB_MAX(run->machine.threads, 1), GB_MAX_THREADS);
    work sum = {0};
    for (const gb_match *pair = changes->pairs; pair < changes->pairs + changes->pair_count;
         pair++) {
        const gb_record *record = later ? pair->after : pair->before;
        if (!record || (only_shared && !is_shared(pair)))
            continue;
        times[count] = GB_MAX(gb_record_elapsed_ns(record), 1);
        sizes[count] =
            GB_MAX(GB_MAX((uint64_t)record->rows * record->cols, record->input_bytes), 1);
        sum.cpu_ns += (double)(run->solution_count ? GB_MAX(record->cpu_ns, 1) : times[count]);
        sum.program_peak = fmax(sum.program_peak, (double)record->peak_memory_bytes);
        count++;
    }
    sum.span_ns = span_of(times, count, threads);
    qsort(sizes, count, sizeof *sizes, gb_order_u64);
    for (size_t i = count - GB_MIN(count, threads); i < count; i++)
        sum.cells += (double)sizes[i];
    return sum;
}

/* Starting up and compiling do not shrink with the cases, and finding them grows with them. In
 * doubt the earlier figure comes out high, until three newer runs take its place as the baseline.
 */
static double rescale_time(double figure, double cases_ns, double growth) {
    return growth >= 1 ? figure * growth : figure - fmin(cases_ns, figure) * (1 - growth);
}

/* Only a judged program's memory is known case by case. Our own may grow as the largest cases do.
 */
static double rescale_memory(const gb_run *before, const gb_run *after, const work *old_shared,
                             const work *new_shared, const work *new_all, size_t added) {
    double own = (double)before->peak_memory_bytes;
    double allowed = own * new_all->cells / new_shared->cells + (double)added * BYTES_PER_CASE;
    own = own > 0 ? fmax(own, fmin(allowed, (double)after->peak_memory_bytes)) : 0;
    return fmax(own,
                new_shared->program_peak > 0
                    ? old_shared->program_peak * new_all->program_peak / new_shared->program_peak
                    : new_all->program_peak);
}

bool gb_rescale(const gb_run *before, const gb_run *after, const gb_changes *changes,
                double values[GB_PROBLEM_TIME], bool *rescaled, gb_error *error) {
    size_t shared = 0;
    for (size_t i = 0; i < changes->pair_count; i++)
        shared += is_shared(&changes->pairs[i]);
    for (gb_measure measure = 0; measure < GB_PROBLEM_TIME; measure++)
        values[measure] = shared || !changes->pair_count ? gb_run_measure(before, measure) : 0;
    if (!shared || shared == changes->pair_count)
        return true;
    uint64_t *scratch = gb_allocate(2 * changes->pair_count, sizeof *scratch, error);
    if (!scratch)
        return false;
    work old_all = work_of(before, changes, false, false, scratch);
    work old_shared = work_of(before, changes, false, true, scratch);
    work new_all = work_of(after, changes, true, false, scratch);
    work new_shared = work_of(after, changes, true, true, scratch);
    free(scratch);
    values[GB_WALL] =
        rescale_time(values[GB_WALL], old_all.span_ns,
                     old_shared.span_ns / old_all.span_ns * new_all.span_ns / new_shared.span_ns);
    values[GB_CPU] =
        rescale_time(values[GB_CPU], old_all.cpu_ns,
                     old_shared.cpu_ns / old_all.cpu_ns * new_all.cpu_ns / new_shared.cpu_ns);
    values[GB_MEMORY] = rescale_memory(before, after, &old_shared, &new_shared, &new_all,
                                       after->record_count - shared);
    *rescaled = true;
    return true;
}
