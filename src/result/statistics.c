#include "result/statistics.h"

#include "base/clock.h"
#include "base/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void gb_tally_add(gb_tally *tally, gb_status status) {
    tally->cases++;
    tally->failed += gb_status_failed(status);
    tally->by_status[status]++;
}

static void add_record(gb_statistics *sums, const gb_record *record, uint64_t *times) {
    uint64_t cells = (uint64_t)record->rows * record->cols;
    gb_tally_add(&sums->tally, record->status);
    sums->reused += record->reused;
    sums->updated += record->updated;
    sums->cells += cells;
    sums->busy_ns += gb_record_elapsed_ns(record);
    sums->cpu_wait_ns += record->cpu_wait_ns;
    if (!gb_record_timed(record))
        return;
    times[sums->timed++] = record->total_ns;
    sums->timed_cells += cells;
    sums->total_ns += record->total_ns;
    for (gb_phase phase = 0; phase < GB_PHASE_COUNT; phase++)
        sums->phase_ns[phase] += record->phase_ns[phase];
    if (!sums->slowest || record->total_ns > sums->slowest->total_ns)
        sums->slowest = record;
}

/* By nearest rank, so that it is always the time of a real case. */
static uint64_t percentile(const uint64_t *sorted, size_t count, size_t percent) {
    return count ? sorted[(count * percent + 99) / 100 - 1] : 0;
}

static double thread_time_ns(const gb_run *run) {
    if (!run->part_count)
        return (double)run->wall_ns * run->machine.threads;
    double sum = 0;
    for (size_t i = 0; i < run->part_count; i++)
        sum += (double)run->parts[i].wall_ns * run->parts[i].machine.threads;
    return sum;
}

static void add_rates(gb_statistics *sums, const gb_run *run) {
    double available_ns = thread_time_ns(run);
    if (available_ns > 0)
        sums->busy_share = GB_MIN((double)sums->busy_ns / available_ns, 1.0);
    double seconds = (double)run->wall_ns / 1e9;
    /* Only the share of the wall time that one pass took. */
    if (run->repeat && sums->busy_ns)
        seconds *= (double)sums->total_ns / (double)sums->busy_ns;
    if (seconds > 0) {
        sums->cases_per_second = (double)sums->timed / seconds;
        sums->cells_per_second = (double)sums->timed_cells / seconds;
    }
}

bool gb_run_statistics(const gb_run *run, gb_statistics *statistics, gb_error *error) {
    *statistics = (gb_statistics){0};
    uint64_t *times = malloc((run->record_count + 1) * sizeof *times);
    if (!times)
        return gb_fail_memory(error);
    for (size_t i = 0; i < run->record_count; i++)
        add_record(statistics, &run->records[i], times);
    qsort(times, statistics->timed, sizeof *times, gb_order_u64);
    statistics->p50_ns = percentile(times, statistics->timed, 50);
    statistics->p95_ns = percentile(times, statistics->timed, 95);
    statistics->p99_ns = percentile(times, statistics->timed, 99);
    free(times);
    add_rates(statistics, run);
    return true;
}

gb_remark gb_starvation(const gb_statistics *statistics) {
    double busy_ns = (double)statistics->busy_ns, wait_ns = (double)statistics->cpu_wait_ns;
    gb_remark remark = {""};
    if (gb_is_starved(busy_ns, wait_ns))
        snprintf(remark.text, sizeof remark.text,
                 "The threads were starved: each got %.0f%% of a CPU. The machine was busy, or -j "
                 "exceeds its CPUs.",
                 wait_ns < busy_ns ? 100 * (1 - wait_ns / busy_ns) : 0);
    return remark;
}

bool gb_run_has_several_problems(const gb_run *run) {
    const char *first = NULL;
    for (size_t i = 0; run->checks.problem && run->checks.programs && i < run->record_count; i++) {
        const char *name = run->records[i].problem;
        if (first && name && *name && strcmp(first, name) != 0)
            return true;
        if (!first && name && *name)
            first = name;
    }
    return false;
}

/* Cases come problem by problem, so the latest is the likeliest. */
static gb_problem_tally *tally_of(gb_buffer *tallies, const char *name) {
    for (size_t at = tallies->size; at;) {
        gb_problem_tally *known =
            (gb_problem_tally *)(void *)(tallies->data + (at -= sizeof *known));
        if (strcmp(known->name, name) == 0)
            return known;
    }
    return gb_buffer_append(tallies, &(gb_problem_tally){.name = name}, sizeof(gb_problem_tally))
               ? (gb_problem_tally *)(void *)(tallies->data + tallies->size) - 1
               : NULL;
}

bool gb_run_tally_problems(const gb_run *run, gb_buffer *tallies) {
    size_t count = gb_run_has_several_problems(run) ? run->record_count : 0;
    for (const gb_record *record = run->records; count--; record++) {
        gb_problem_tally *problem = tally_of(tallies, record->problem ? record->problem : "");
        if (!problem)
            return false;
        gb_tally_add(&problem->tally, record->status);
        problem->total_ns += record->total_ns;
    }
    return true;
}

static void add_to_standing(gb_standing *standing, const gb_record *record,
                            const gb_limits *limits) {
    if (!standing->tally.failed && record->status != GB_STATUS_OK)
        standing->status = record->status;
    gb_tally_add(&standing->tally, record->status);
    standing->peak_memory_bytes = GB_MAX(standing->peak_memory_bytes, record->peak_memory_bytes);
    bool hung = record->status == GB_STATUS_TIMEOUT && record->cpu_ns < limits->time_ns;
    uint64_t took_ns = hung ? record->phase_ns[GB_PHASE_SOLVE] : record->cpu_ns;
    if (gb_record_ran(record) && (!standing->slowest || took_ns > standing->slowest_ns)) {
        standing->slowest = record;
        standing->slowest_ns = took_ns;
    }
}

gb_standing *gb_run_standings(const gb_run *run, gb_error *error) {
    gb_standing *standings = gb_allocate(run->solution_count + 1, sizeof *standings, error);
    for (size_t i = 0; standings && i < run->record_count; i++)
        add_to_standing(&standings[run->records[i].solution], &run->records[i], &run->limits);
    return standings;
}

double gb_standing_margin(const gb_standing *standing, const gb_limits *limits) {
    return limits->time_ns ? 1 - (double)standing->slowest_ns / (double)limits->time_ns : 1;
}

bool gb_solution_breaks_promise(const gb_run *run, size_t solution) {
    const char *path = run->solutions[solution].path;
    size_t size = strlen(path);
    for (const gb_reason *reason = run->outcome.reasons; reason; reason = reason->next)
        if (reason->kind == GB_REASON_FINDING && strncmp(reason->message, path, size) == 0 &&
            strchr(" :", reason->message[size]))
            return true;
    return false;
}
