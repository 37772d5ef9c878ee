#include "report/study/gauge.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_FOR_NOISE = 5, /* changes from run to run */
    RECENT_RUNS = 7      /* that make the level before a step */
};

/* However wild the runs, half as much again is no noise: it is a change, or a bad night. */
static const double wildest = 1.5;

/* Of an even count, the lower of the two in the middle. Sorts the values. */
static double low_median(double *values, size_t count) {
    gb_quantile(values, count, 0);
    return count ? values[(count - 1) / 2] : 0;
}

static void find_baseline(gb_gauge *gauge) {
    size_t recent[GB_BASELINE_RUNS], count = 0;
    double least = INFINITY;
    gauge->baseline_count = 0;
    for (size_t run = 0; run + 1 < gauge->count; run++) {
        if (gauge->values[run] <= 0)
            continue;
        if (count == GB_BASELINE_RUNS)
            memmove(recent, recent + 1, --count * sizeof *recent);
        recent[count++] = run;
        double sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += gauge->values[recent[i]];
        if (count > gauge->baseline_count || sum <= least) {
            least = sum;
            gauge->baseline_count = count;
            memcpy(gauge->baseline, recent, count * sizeof *recent);
        }
    }
}

double gb_gauge_level_of(const gb_gauge *gauge, const double *values) {
    double found[GB_BASELINE_RUNS];
    size_t count = 0;
    for (size_t i = 0; i < gauge->baseline_count; i++)
        if (values[gauge->baseline[i]] > 0)
            found[count++] = values[gauge->baseline[i]];
    return low_median(found, count);
}

/* A median of changes, so that neither steps nor bad nights widen it. */
static double find_noise(const gb_gauge *gauge, double *changes) {
    size_t count = 0;
    double before = 0;
    for (size_t run = 0; run + 1 < gauge->count; run++) {
        double value = gauge->values[run];
        if (value > 0 && before > 0)
            changes[count++] = fabs(log(value / before));
        before = value > 0 ? value : before;
    }
    return count < LEAST_FOR_NOISE ? 0 : expm1(low_median(changes, count));
}

bool gb_gauge_exceeds(const gb_gauge *gauge, double level, double now) {
    return gauge->limit >= 0 && now > level * (1 + gauge->limit / 100);
}

/* The ratio from which a change is worth telling. */
static double telling(const gb_gauge *gauge, double least, double noises) {
    return fmin(1 + fmax(least, noises * gauge->noise), wildest);
}

/* Noise does not last. A slowdown that began among the baseline's own runs does. */
static bool stays_over_limit(const gb_gauge *gauge) {
    size_t over = 0;
    for (size_t run = gauge->count; run-- && over < GB_BASELINE_RUNS;) {
        if (gauge->values[run] <= 0)
            continue;
        if (!gb_gauge_exceeds(gauge, gauge->level, gauge->values[run]))
            break;
        over++;
    }
    return over == GB_BASELINE_RUNS;
}

static gb_judgement judgement_of(const gb_gauge *gauge) {
    if (gauge->level <= 0 || gauge->now <= 0)
        return GB_NO_BASELINE;
    if (gb_gauge_exceeds(gauge, gauge->level, gauge->now))
        return gauge->now > gauge->top || stays_over_limit(gauge) ? GB_OVER_LIMIT : GB_EXCUSED;
    /* Being the best of the runs, the baseline lies about one noise below the usual level. */
    if (gauge->now > fmax(gauge->top, gauge->level * telling(gauge, 0.05, 4)))
        return GB_WORSE;
    return gauge->now * telling(gauge, 0.05, 2) < gauge->level ? GB_BETTER : GB_STEADY;
}

void gb_gauge_judge(gb_gauge *gauge, double *scratch) {
    find_baseline(gauge);
    gauge->now = gauge->values[gauge->count - 1];
    gauge->top = gauge->level = gb_gauge_level_of(gauge, gauge->values);
    for (size_t i = 0; i < gauge->baseline_count; i++)
        if (gauge->values[gauge->baseline[i]] < wildest * gauge->level)
            gauge->top = fmax(gauge->top, gauge->values[gauge->baseline[i]]);
    gauge->noise = find_noise(gauge, scratch);
    gauge->judgement = judgement_of(gauge);
}

/* The level that the runs from `first` on reach, if they all lie to one side of `before`. */
static double level_reached(const gb_gauge *gauge, size_t first, double before) {
    double next[GB_BASELINE_RUNS], ratio = telling(gauge, 0.1, 3);
    size_t count = 0, above = 0, below = 0;
    for (size_t run = first; run < gauge->count && count < GB_BASELINE_RUNS; run++) {
        double value = gauge->values[run];
        if (value <= 0)
            continue;
        next[count++] = value;
        above += value > before * ratio;
        below += value < before / ratio;
    }
    return above == count || below == count ? low_median(next, count) : 0;
}

bool gb_gauge_next_step(const gb_gauge *gauge, gb_level_step *step) {
    double recent[RECENT_RUNS], sorted[RECENT_RUNS];
    for (size_t run = step->run, seen = 0; run < gauge->count; run++) {
        if (gauge->values[run] <= 0)
            continue;
        size_t count = GB_MIN(seen, RECENT_RUNS);
        memcpy(sorted, recent, count * sizeof *recent);
        double before = gb_quantile(sorted, count, 0.5);
        /* A creep reaches new levels too, but without a jump. */
        bool jumps = seen && 2 * fabs(log(gauge->values[run] / recent[(seen - 1) % RECENT_RUNS])) >
                                 log(telling(gauge, 0.1, 3));
        double after = jumps ? level_reached(gauge, run, before) : 0;
        if (after > 0) {
            *step = (gb_level_step){.run = run, .before = before, .after = after};
            return true;
        }
        recent[seen++ % RECENT_RUNS] = gauge->values[run];
    }
    return false;
}
