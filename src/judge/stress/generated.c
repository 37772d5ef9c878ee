/* Seeds are tried in order by all threads, and every one before a failure is finished. So which
 * failure counts does not depend on the threads. */
#include "judge/stress/generated.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "batch/threads.h"
#include "judge/stress/shrink.h"
#include "judge/stress/text_grid.h"
#include "judge/timeout_retry.h"

enum {
    FURTHER_SEEDS = 100, /* after a failure that cannot be shrunk, in the hope of a smaller one */
    HEADER_SAMPLES = 12  /* to tell "R C" from "C R" and from "N K" */
};

typedef struct search {
    const gb_trial_plan *plan;
    gb_generated_result *result;
    pthread_mutex_t lock; /* over the next four, and the result */
    uint64_t next, last, first_id;
    gb_buffer failures; /* of gb_trial */
    uint64_t deadline;
    gb_timeout_retry retry;
    bool failed;
    gb_error *error;
    gb_worker *worker; /* these are for shrinking */
    gb_grid candidate;
} search;

typedef struct attempt {
    const gb_trial_plan *plan;
    gb_worker *worker;
    gb_trial *trial;
} attempt;

static void make_attempt(void *context, gb_record *record) {
    (void)record;
    const attempt *at = context;
    gb_trial_run(at->plan, at->worker, at->trial);
}

static bool is_grid(const gb_trial *trial) {
    return gb_narrow_size_places(&trial->input, &(gb_size_places){~0U, ~0U});
}

/* Takes the trial's memory if it failed. */
static void note(search *self, gb_trial *trial) {
    uint64_t id = gb_digest(trial->input.data, trial->input.size, 0),
             index = trial->seed - self->plan->seed;
    self->first_id = self->result->tried++ ? self->first_id : id;
    self->result->ignores_seed &= id == self->first_id;
    if (!gb_status_failed(trial->record.status))
        return;
    self->last = GB_MIN(self->last, index + (trial->culprit || is_grid(trial) ? 0 : FURTHER_SEEDS));
    if (gb_buffer_append(&self->failures, trial, sizeof *trial))
        *trial = (gb_trial){0};
}

static void try_seeds(void *context, unsigned thread) {
    (void)thread;
    search *self = context;
    const gb_trial_plan *plan = self->plan;
    gb_error error;
    gb_worker *worker = gb_program_worker_new(&plan->pipeline.problem, plan->cancel, &error);
    gb_trial trial = {0};
    pthread_mutex_lock(&self->lock);
    if (!worker) {
        self->failed = true;
        *self->error = error;
    }
    while (worker && !self->failed && self->next <= self->last && !gb_cancelled(plan->cancel) &&
           (!self->next ||
            gb_now_ns() < self->deadline + (self->failures.size ? GB_LEAST_SHRINK_NS : 0))) {
        trial.seed = plan->seed + self->next++;
        pthread_mutex_unlock(&self->lock);
        if (gb_trial_generate(plan, worker, &trial))
            gb_timeout_retry_attempt(&self->retry, make_attempt, &(attempt){plan, worker, &trial},
                                     &trial.record);
        pthread_mutex_lock(&self->lock);
        note(self, &trial);
    }
    pthread_mutex_unlock(&self->lock);
    gb_trial_free(&trial);
    if (worker)
        gb_program_worker_free(worker);
}

/* The first failure; or if that is the solution's on no grid, the smallest of the solution's. */
static void choose_failure(search *self) {
    gb_trial *all = (gb_trial *)(void *)self->failures.data, *best = all;
    size_t count = self->failures.size / sizeof *all;
    uint64_t base = self->plan->seed;
    for (size_t i = 0; i < count; i++)
        best = all[i].seed - base < best->seed - base ? &all[i] : best;
    for (size_t i = 0, wants_smaller = count && !best->culprit && !is_grid(best);
         wants_smaller && i < count; i++)
        if (!all[i].culprit && all[i].seed - base <= self->last &&
            (all[i].input.size < best->input.size ||
             (all[i].input.size == best->input.size && all[i].seed - base < best->seed - base)))
            best = &all[i];
    for (size_t i = 0; i < count; i++)
        if (&all[i] == best)
            self->result->original = *best;
        else
            gb_trial_free(&all[i]);
    self->result->found = count;
}

static gb_probe_result probe(void *context) {
    search *self = context;
    gb_generated_result *result = self->result;
    if (gb_now_ns() > self->deadline || gb_cancelled(self->plan->cancel))
        return GB_PROBE_STOP;
    gb_trial trial = {.seed = result->original.seed};
    bool spelled = gb_spell_text_grid(&self->candidate, &trial.input);
    if (spelled)
        gb_trial_run(self->plan, self->worker, &trial);
    result->shrink_runs++;
    bool same = spelled && !trial.culprit && trial.record.status == result->original.record.status;
    gb_trial_free(same ? &result->smallest : &trial);
    if (same)
        result->smallest = trial;
    return same ? GB_PROBE_FAILS : GB_PROBE_PASSES;
}

static bool shrink(search *self) {
    const gb_trial_plan *plan = self->plan;
    gb_generated_result *result = self->result;
    gb_size_places places = {~0U, ~0U};
    if (!gb_narrow_size_places(&result->original.input, &places))
        return true;
    if (!(self->worker = gb_program_worker_new(&plan->pipeline.problem, plan->cancel, self->error)))
        return false;
    gb_trial sample = {.seed = plan->seed};
    for (; sample.seed - plan->seed < HEADER_SAMPLES &&
           __builtin_popcount(places.rows) + __builtin_popcount(places.cols) > 2;
         sample.seed++)
        if (gb_trial_generate(plan, self->worker, &sample))
            gb_narrow_size_places(&sample.input, &places);
    gb_trial_free(&sample);
    gb_format format;
    gb_own_format own;
    gb_grid grid = {0};
    gb_shrinker shrinker = {NULL, &self->candidate, probe, self, 0};
    self->deadline = gb_now_ns() + GB_MAX(plan->search_ns, GB_LEAST_SHRINK_NS);
    bool fine = gb_read_text_grid(&result->original.input, places, &format, &own, &grid,
                                  &shrinker.blank, self->error);
    result->rows[0] = grid.bytes.rows;
    result->cols[0] = grid.bytes.cols;
    fine = fine && gb_shrink(&shrinker, &grid, self->error);
    result->rows[1] = grid.bytes.rows;
    result->cols[1] = grid.bytes.cols;
    result->minimal = gb_now_ns() <= self->deadline && !gb_cancelled(plan->cancel);
    gb_buffer_free(&grid.bytes.memory);
    gb_buffer_free(&self->candidate.bytes.memory);
    gb_program_worker_free(self->worker);
    return fine;
}

bool gb_stress_generated(const gb_trial_plan *plan, gb_generated_result *result, gb_error *error) {
    search self = {plan,
                   result,
                   PTHREAD_MUTEX_INITIALIZER,
                   .last = UINT64_MAX,
                   .deadline = gb_now_ns() + plan->search_ns,
                   .error = error};
    result->ignores_seed = true;
    gb_timeout_retry_init(&self.retry, false);
    gb_run_threads(plan->threads, try_seeds, &self);
    gb_timeout_retry_destroy(&self.retry);
    result->ignores_seed &= result->tried > 2;
    choose_failure(&self);
    bool fine = !self.failed && (!self.failures.failed || gb_fail_memory(error));
    gb_buffer_free(&self.failures);
    pthread_mutex_destroy(&self.lock);
    return fine && (!result->found || result->original.culprit || shrink(&self));
}
