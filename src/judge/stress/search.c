#include "judge/stress/search.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "batch/threads.h"
#include "judge/stress/samples.h"
#include "judge/stress/shrink.h"
#include "judge/stress/stress.h"
#include "problem/builtin/table.h"

#include <stdio.h>
#include <string.h>

enum {
    FURTHER_SEEDS = 100 /* after a failure that cannot be shrunk, in the hope of a smaller one */
};

/* A trial, and its place in the order. */
typedef struct turn {
    uint64_t index;
    gb_trial trial;
    gb_sampler sampler; /* as it was after drawing this input */
} turn;

typedef struct crew {
    gb_search *search;
    gb_timeout_retry retry;
    pthread_mutex_t lock; /* over the rest, and the search */
    uint64_t next, last;
    gb_buffer failures; /* of turn */
    bool broken;
    gb_error *error;
} crew;

typedef struct attempt {
    const gb_stress_plan *plan;
    gb_worker *worker;
    gb_trial *trial;
} attempt;

/* A crash's message starts with the signal or the exit status. */
static int crash_length(const gb_record *record) {
    return (int)strcspn(gb_record_message(record), ";");
}

/* A generator's grid may shrink to one that breaks the statement, and crash for that reason. */
void gb_search_narrow(gb_search *search, const gb_trial *failure) {
    const gb_record *record = &failure->record;
    search->wanted = record->status;
    if (search->plan->generator && record->status == GB_STATUS_CRASH)
        snprintf(search->wanted_crash, sizeof search->wanted_crash, "%.*s", crash_length(record),
                 gb_record_message(record));
}

static bool is_wanted(const gb_search *search, const gb_record *record) {
    size_t length = strlen(search->wanted_crash);
    if (search->wanted == GB_STATUS_OK)
        return record->status != GB_STATUS_OK;
    return record->status == search->wanted &&
           (!length || ((size_t)crash_length(record) == length &&
                        memcmp(gb_record_message(record), search->wanted_crash, length) == 0));
}

bool gb_search_has_passed(const gb_search *search, const gb_trial *trial) {
    uint64_t id = gb_trial_id(trial);
    return search->passed[id % GB_SEARCH_REMEMBERS] == id;
}

bool gb_search_note(gb_search *search, const gb_trial *trial) {
    if (trial->record.status == GB_STATUS_SKIPPED)
        return false;
    search->runs++;
    if (gb_trial_area(&trial->shape) > gb_trial_area(&search->largest))
        search->largest = trial->shape;
    if (trial->culprit || is_wanted(search, &trial->record))
        return true;
    uint64_t id = gb_trial_id(trial);
    search->passed[id % GB_SEARCH_REMEMBERS] = id;
    return false;
}

/* Whether this failure ends the search, since it will be shrunk or is not the solution's. */
static bool is_final(const gb_stress_plan *plan, const gb_trial *trial) {
    return trial->culprit || plan->builtin ||
           gb_narrow_size_places(&trial->input, &(gb_size_places){~0U, ~0U});
}

static bool goes_on(const crew *self) {
    uint64_t deadline = self->search->deadline + (self->failures.size ? GB_LEAST_SHRINK_NS : 0);
    return !self->broken && self->next <= self->last && !gb_cancelled(self->search->plan->cancel) &&
           (!self->search->runs || gb_now_ns() < deadline);
}

static void make_attempt(void *context, gb_record *record) {
    (void)record;
    const attempt *at = context;
    gb_trial_run(at->plan, at->worker, at->trial);
}

/* Holds the lock before and after. True for a failure. */
static bool take_turn(crew *self, gb_worker *worker, turn *mine) {
    gb_search *search = self->search;
    const gb_stress_plan *plan = search->plan;
    gb_trial *trial = &mine->trial;
    mine->index = self->next++;
    trial->seed = plan->seed + (plan->generator ? mine->index : 0);
    if (!plan->generator &&
        !gb_next_sample(&search->sampler, &gb_planes_of(worker->instance)->grid, self->error)) {
        self->broken = true;
        return false;
    }
    mine->sampler = search->sampler;
    pthread_mutex_unlock(&self->lock);
    bool made = plan->generator ? gb_trial_generate(plan, worker, trial)
                                : gb_trial_take_case(worker, trial);
    pthread_mutex_lock(&self->lock);
    if (made && gb_search_has_passed(search, trial))
        return false;
    pthread_mutex_unlock(&self->lock);
    if (made)
        gb_timeout_retry_attempt(&self->retry, make_attempt, &(attempt){plan, worker, trial},
                                 &trial->record);
    pthread_mutex_lock(&self->lock);
    return mine->index <= self->last && gb_search_note(search, trial);
}

static void take_turns(void *context, unsigned thread) {
    (void)thread;
    crew *self = context;
    const gb_stress_plan *plan = self->search->plan;
    gb_error error;
    gb_worker *worker = gb_program_worker_new(&plan->pipeline.problem, plan->cancel, &error);
    turn mine = {0};
    pthread_mutex_lock(&self->lock);
    if (!worker) {
        self->broken = true;
        *self->error = error;
    }
    while (worker && goes_on(self)) {
        if (!take_turn(self, worker, &mine))
            continue;
        self->last =
            GB_MIN(self->last, mine.index + (is_final(plan, &mine.trial) ? 0 : FURTHER_SEEDS));
        if (gb_buffer_append(&self->failures, &mine, sizeof mine))
            mine = (turn){0};
    }
    pthread_mutex_unlock(&self->lock);
    gb_trial_free(&mine.trial);
    if (worker)
        gb_program_worker_free(worker);
}

static bool is_smaller(const turn *one, const turn *other) {
    size_t size = one->trial.input.size, other_size = other->trial.input.size;
    return size < other_size || (size == other_size && one->index < other->index);
}

/* The first failure, or if that is not final the smallest of the solution's. */
static void choose_failure(crew *self, gb_trial *found) {
    turn *all = (turn *)(void *)self->failures.data, *best = all;
    size_t count = self->failures.size / sizeof *all;
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        best = all[i].index < best->index ? &all[i] : best;
    if (!is_final(self->search->plan, &best->trial))
        for (size_t i = 0; i < count; i++)
            if (!all[i].trial.culprit && all[i].index <= self->last && is_smaller(&all[i], best))
                best = &all[i];
    *found = best->trial;
    self->search->sampler = best->sampler;
    for (size_t i = 0; i < count; i++)
        if (&all[i] != best)
            gb_trial_free(&all[i].trial);
}

bool gb_search_run(gb_search *search, uint64_t count, gb_trial *found, gb_error *error) {
    crew self = {.search = search,
                 .retry = {GB_TIMEOUT_RETRY},
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .last = count - 1,
                 .error = error};
    uint64_t earlier_runs = search->runs;
    gb_run_threads(gb_threads_within_limits(search->plan->threads, 0, GB_FILES_OF_A_RUNNER),
                   take_turns, &self);
    pthread_rwlock_destroy(&self.retry.gate);
    pthread_mutex_destroy(&self.lock);
    /* Another thread may have finished a later input first. */
    search->runs = earlier_runs + GB_MIN(search->runs - earlier_runs, self.last + 1);
    search->cut_short = self.failures.size && self.next <= self.last;
    choose_failure(&self, found);
    bool fine = !self.broken && (!self.failures.failed || gb_fail_memory(error));
    gb_buffer_free(&self.failures);
    return fine;
}
