#include "batch/loop.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "batch/threads.h"
#include "io/packing.h"
#include "result/statistics.h"

#include <stdlib.h>

enum {
    LONG_CASE_NS = 2000000
};

static int heaviest_first(const void *left, const void *right) {
    const gb_turn *a = left, *b = right;
    return a->weight != b->weight ? GB_ORDER(b->weight, a->weight) : GB_ORDER(a->item, b->item);
}

/* Even an empty file takes about as long as this many bytes. */
static double effort(const gb_turn *each) {
    return (double)each->weight + 16384;
}

static bool fill_queue(gb_loop *self) {
    const gb_job *job = self->job;
    self->queue = malloc((self->run->record_count + 1) * sizeof *self->queue);
    if (!self->queue)
        return false;
    for (size_t item = 0; item < self->run->record_count; item++) {
        if (self->run->records[item].decided)
            continue;
        gb_turn *added = &self->queue[self->progress.total++];
        *added = (gb_turn){job->set ? job->set->cases[item % job->set->count].weight : 0, item};
        self->total_weight += effort(added);
    }
    qsort(self->queue, self->progress.total, sizeof *self->queue, heaviest_first);
    return true;
}

static void run_once(const gb_loop *self, void *worker, size_t item, gb_record *record) {
    gb_record_reset(record);
    record->status = GB_STATUS_OK;
    uint64_t began = gb_now_ns();
    self->job->run(self->job->context, worker, item, record);
    record->total_ns =
        record->status == GB_STATUS_SKIPPED ? 0 : gb_now_ns() - began - record->idle_ns;
}

/* Gives an `ok` record the medians, the least total and its interquartile range. A pass that fails
 * is the result: a flaky case must not hide behind a later good pass. */
static void run_repeatedly(const gb_loop *self, void *worker, size_t item, gb_record *record) {
    uint64_t *phases = record->phase_ns;
    uint64_t *const fields[] = {&record->total_ns,       &record->cpu_ns,
                                &phases[GB_PHASE_READ],  &phases[GB_PHASE_SOLVE],
                                &phases[GB_PHASE_WRITE], &phases[GB_PHASE_CHECK]};
    size_t passes = self->options->repeat;
    gb_error error;
    double *series = gb_allocate(GB_COUNT(fields) * passes, sizeof *series, &error); /* by field */
    if (!series) {
        gb_record_fail(record, &error, NULL);
        return;
    }
    run_once(self, worker, item, record);
    for (size_t pass = 0; pass < passes && record->status == GB_STATUS_OK; pass++) {
        run_once(self, worker, item, record);
        for (size_t i = 0; i < GB_COUNT(fields); i++)
            series[i * passes + pass] = (double)*fields[i];
    }
    record->min_ns = record->total_ns;
    if (record->status == GB_STATUS_OK) {
        for (size_t i = 0; i < GB_COUNT(fields); i++)
            *fields[i] = (uint64_t)gb_quantile(series + i * passes, passes, 0.5);
        record->min_ns = (uint64_t)gb_quantile(series, passes, 0);
        record->spread_ns = (uint64_t)gb_quantile(series, passes, 0.75) -
                            (uint64_t)gb_quantile(series, passes, 0.25);
    }
    free(series);
}

uint64_t gb_loop_need(const gb_loop *self, size_t turn) {
    uint64_t weight = GB_MIN(self->queue[turn].weight, UINT64_C(1) << 40);
    const gb_job *job = self->job;
    gb_naming naming = job->set ? job->set->cases[self->queue[turn].item % job->set->count].naming
                                : (gb_naming){0};
    return GB_WORKER_BYTES + (uint64_t)(job->memory_per_weight * (double)weight) +
           gb_packing_memory(naming.input_packing, false) +
           gb_packing_memory(naming.packing, job->writes_expected);
}

void gb_loop_take_turn(const gb_loop *self, size_t turn, void **worker, gb_record *record) {
    const gb_loop_options *options = self->options;
    size_t item = self->queue[turn].item;
    uint64_t start_ns = gb_now_ns() - self->run->began_ns;
    gb_error error;
    if (!*worker) {
        gb_cpu_wait_lap_ns();
        *worker = self->job->open_worker(self->job->context, options->cancel, &error);
    }
    if (!*worker)
        gb_record_fail(record, &error, NULL);
    else if (options->repeat)
        run_repeatedly(self, *worker, item, record);
    else
        run_once(self, *worker, item, record);
    if (record->status == GB_STATUS_SKIPPED)
        return;
    record->start_ns = start_ns + (options->repeat ? 0 : record->idle_ns);
    if (options->repeat)
        record->elapsed_ns = gb_now_ns() - self->run->began_ns - start_ns;
    /* A case that waited for a CPU is seldom short, so short ones are spared the question. */
    uint64_t elapsed_ns = gb_record_elapsed_ns(record);
    uint64_t wait_ns = elapsed_ns > LONG_CASE_NS ? gb_cpu_wait_lap_ns() : 0;
    record->cpu_wait_ns = GB_MIN(wait_ns, elapsed_ns);
}

void gb_loop_announce(gb_loop *self, size_t turn) {
    const gb_turn *done = &self->queue[turn];
    const gb_record *record = &self->run->records[done->item];
    if (!self->options->on_progress)
        return;
    pthread_mutex_lock(&self->progress_lock);
    self->progress.record = record;
    self->progress.done++;
    self->progress.failed += gb_status_failed(record->status);
    self->progress.fraction += effort(done) / self->total_weight;
    self->options->on_progress(self->options->progress_context, &self->progress);
    pthread_mutex_unlock(&self->progress_lock);
}

/* What one thread holds. */
typedef struct hands {
    gb_allowance allowance; /* first, so that a pointer to it is one to all */
    gb_loop *loop;
    void *worker;
    uint64_t share;   /* of the budget */
    uint64_t refused; /* what the case at hand asked for in vain, or 0 */
} hands;

static bool covers(gb_allowance *allowance, int64_t bytes) {
    hands *own = (hands *)allowance;
    uint64_t need = GB_WORKER_BYTES + (uint64_t)GB_MAX(bytes, 0);
    if (need <= own->share || gb_budget_extend(&own->loop->budget, &own->share, need))
        return true;
    own->refused = need;
    return false;
}

static void close_worker(hands *own, uint64_t next_need) {
    if (own->worker)
        own->loop->job->close_worker(own->worker);
    own->worker = NULL;
    own->allowance.held = 0;
    gb_budget_exchange(&own->loop->budget, &own->share, next_need);
}

static bool may_go_on(const gb_loop *self, gb_error *error) {
    return !gb_cancelled(self->options->cancel) && !gb_cancelled(&self->stop) &&
           (!self->job->set || gb_set_is_sound(self->job->set, error));
}

/* A case that outgrows its estimate, and finds no room, gives way and starts again. */
static void take_within_budget(hands *own, size_t turn, gb_record *record) {
    gb_loop *self = own->loop;
    gb_error unused;
    for (uint64_t need = gb_loop_need(self, turn); need; need = 2 * own->refused) {
        if (own->refused || !gb_budget_cover(&self->budget, &own->share, need))
            close_worker(own, need);
        own->refused = 0;
        gb_record_reset(record);
        if (!may_go_on(self, &unused))
            return;
        gb_use_allowance(&own->allowance);
        gb_loop_take_turn(self, turn, &own->worker, record);
        gb_use_allowance(NULL);
    }
}

static void work(void *context, unsigned thread) {
    gb_loop *self = context;
    const gb_loop_options *options = self->options;
    hands own = {.allowance.covers = covers, .loop = self};
    uint64_t disk_reads = 0;
    for (gb_error error; may_go_on(self, &error);) {
        size_t turn = __atomic_fetch_add(&self->next, 1, __ATOMIC_RELAXED);
        if (turn >= self->progress.total)
            break;
        gb_record *record = &self->run->records[self->queue[turn].item];

        gb_read_ahead_note(&self->ahead, turn, &disk_reads);
        take_within_budget(&own, turn, record);
        if (record->status == GB_STATUS_SKIPPED)
            continue;
        record->thread = thread;
        if (options->fail_fast && gb_status_failed(record->status))
            gb_cancel_raise(&self->stop);
        gb_loop_announce(self, turn);
    }
    close_worker(&own, 0);
}

static bool run_threads(gb_loop *self, unsigned wanted, gb_error *error) {
    unsigned threads = gb_run_threads(wanted, work, self);
    if (threads < wanted)
        self->run->machine.threads = threads;
    return !self->job->set || gb_set_is_sound(self->job->set, error);
}

bool gb_loop_run(const gb_job *job, const gb_loop_options *options, gb_run *run, gb_error *error) {
    gb_loop self = {
        .job = job, .options = options, .run = run, .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    if (!fill_queue(&self))
        return gb_fail_memory(error);
    unsigned wanted = (unsigned)GB_MIN(options->threads, self.progress.total);
    unsigned files = job->runs_programs ? GB_FILES_OF_A_RUNNER : GB_FILES_OF_A_WORKER;
    unsigned allowed =
        wanted ? gb_threads_within_limits(wanted, 2 * gb_loop_need(&self, 0), files) : 0;
    if (allowed < wanted)
        run->machine.threads = wanted = allowed;
    gb_budget_init(&self.budget, wanted > 1 ? options->memory_budget : UINT64_MAX);
    self.ahead = (gb_read_ahead){job->set,
                                 self.queue,
                                 self.progress.total,
                                 .with_expected = job->reads_expected,
                                 .workers = wanted,
                                 .worker_files = files};
    gb_read_ahead_begin(&self.ahead);
    bool ran = (options->crew.run ? options->crew.run : run_threads)(&self, wanted, error);
    gb_read_ahead_end(&self.ahead);
    free(self.queue);
    pthread_mutex_destroy(&self.progress_lock);
    gb_budget_destroy(&self.budget);
    return ran;
}
