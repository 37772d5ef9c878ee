#include "judge/stress/stress.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "batch/threads.h"
#include "judge/stress/samples.h"
#include "judge/stress/shrink.h"
#include "problem/builtin/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALL_ENOUGH_CELLS = 100,
    SECOND_SEARCH_SAMPLES = 1500,
    SEEDS_TO_LOOK_AT = 12 /* to tell "R C" from "C R" and "N K", or to see that seeds matter */
};

/* Trying inputs in order on all threads, until one fails. Every input before a failure is finished,
 * so the failure that counts does not depend on the threads. */

typedef struct search_state {
    const gb_stress_plan *plan;
    uint64_t deadline;
    gb_status wanted;      /* no other failure of the solution counts; `ok` lets every one count */
    char wanted_crash[64]; /* the signal or exit status, if that matters too */
    gb_sampler sampler;    /* if the plan has no generator; it is left just after the failure */
    uint64_t *passed; /* digests of inputs that need no second run, in the slot of the low bits */
    uint64_t runs;    /* of the solution */
    gb_trial_shape largest;
    bool cut_short; /* it had no time to try all the seeds that might give a smaller failure */
} search_state;

enum {
    REMEMBERED = 1 << 16,
    FURTHER_SEEDS = 100 /* after a failure that cannot be shrunk, in the hope of a smaller one */
};

/* A trial, and its place in the order. */
typedef struct turn {
    uint64_t index;
    gb_trial trial;
    gb_sampler sampler; /* as it was after drawing this input */
} turn;

typedef struct crew {
    search_state *search;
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
/* From now on, only a failure like this one counts. */
static void search_narrow(search_state *search, const gb_trial *failure) {
    const gb_record *record = &failure->record;
    search->wanted = record->status;
    if (search->plan->generator && record->status == GB_STATUS_CRASH)
        snprintf(search->wanted_crash, sizeof search->wanted_crash, "%.*s", crash_length(record),
                 gb_record_message(record));
}

static bool is_wanted(const search_state *search, const gb_record *record) {
    size_t length = strlen(search->wanted_crash);
    if (search->wanted == GB_STATUS_OK)
        return record->status != GB_STATUS_OK;
    return record->status == search->wanted &&
           (!length || ((size_t)crash_length(record) == length &&
                        memcmp(gb_record_message(record), search->wanted_crash, length) == 0));
}

static bool search_has_passed(const search_state *search, const gb_trial *trial) {
    uint64_t id = gb_trial_id(trial);
    return search->passed[id % REMEMBERED] == id;
}

/* Counts a trial that was run. True if it is a wanted failure, or has a culprit. */
static bool search_note(search_state *search, const gb_trial *trial) {
    if (trial->record.status == GB_STATUS_SKIPPED)
        return false;
    search->runs++;
    if (gb_trial_area(&trial->shape) > gb_trial_area(&search->largest))
        search->largest = trial->shape;
    if (trial->culprit || is_wanted(search, &trial->record))
        return true;
    uint64_t id = gb_trial_id(trial);
    search->passed[id % REMEMBERED] = id;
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
    search_state *search = self->search;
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
    if (made && search_has_passed(search, trial))
        return false;
    pthread_mutex_unlock(&self->lock);
    if (made)
        gb_timeout_retry_attempt(&self->retry, make_attempt, &(attempt){plan, worker, trial},
                                 &trial->record);
    pthread_mutex_lock(&self->lock);
    return mine->index <= self->last && search_note(search, trial);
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

/* `found` is empty before, and stays so if none of at most `count` inputs fails. */
static bool search_run(search_state *search, uint64_t count, gb_trial *found, gb_error *error) {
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

typedef struct stressing {
    const gb_stress_plan *plan;
    gb_stress_result *result;
    gb_worker *worker;
    search_state search;
    gb_error *error;
    uint64_t shrink_deadline;
    gb_text_grid text;
    gb_grid text_candidate; /* a built-in problem's candidate is the worker's case */
} stressing;

static bool failed(const gb_trial *trial) {
    return gb_status_failed(trial->record.status);
}

/* Takes the trial's memory. */
static void keep(const stressing *self, gb_trial *place, gb_trial *trial) {
    gb_trial_free(place);
    *place = *trial;
    if (self->plan->on_failure && !place->culprit)
        self->plan->on_failure(place);
}

static gb_trial_shape shape_of(const gb_grid *text_grid) {
    return (gb_trial_shape){.rows = text_grid->bytes.rows, .cols = text_grid->bytes.cols};
}

static gb_probe_result probe(void *context) {
    stressing *self = context;
    const gb_stress_plan *plan = self->plan;
    if (gb_now_ns() > self->shrink_deadline || gb_cancelled(plan->cancel))
        return GB_PROBE_STOP;
    gb_trial trial = {.shape = shape_of(&self->text_candidate)};
    bool is_new =
        (plan->builtin ? gb_trial_take_case(self->worker, &trial)
                       : gb_spell_text_grid(&self->text, &self->text_candidate, &trial.input)) &&
        !search_has_passed(&self->search, &trial);
    if (is_new)
        gb_trial_run(plan, self->worker, &trial);
    if (is_new && search_note(&self->search, &trial) && !trial.culprit) {
        keep(self, &self->result->shrunk, &trial);
        return GB_PROBE_FAILS;
    }
    gb_trial_free(&trial);
    return GB_PROBE_PASSES;
}

static bool shrink_case(stressing *self) {
    gb_worker *worker = self->worker;
    const gb_shrinker shrinker = {self->plan->statement, &gb_planes_of(worker->instance)->grid,
                                  probe, self, 0};
    gb_grid grid = {0};
    bool fine = gb_trial_solve(worker, &self->result->original, self->error) &&
                gb_grid_copy(&grid, shrinker.candidate, self->error) &&
                gb_shrink(&shrinker, &grid, self->error);
    gb_plane_free(&grid.cells);
    return fine;
}

/* One input may leave it open which of its numbers are the size. */
static void look_at_more_headers(const stressing *self, gb_size_places *places) {
    gb_trial sample = {.seed = self->plan->seed};
    for (; sample.seed - self->plan->seed < SEEDS_TO_LOOK_AT &&
           __builtin_popcount(places->rows) + __builtin_popcount(places->cols) > 2;
         sample.seed++)
        if (gb_trial_generate(self->plan, self->worker, &sample))
            gb_narrow_size_places(&sample.input, places);
    gb_trial_free(&sample);
}

static bool shrink_text(stressing *self) {
    gb_trial *original = &self->result->original;
    gb_size_places places = {~0U, ~0U};
    if (!gb_narrow_size_places(&original->input, &places))
        return true;
    look_at_more_headers(self, &places);
    bool fine = gb_read_text_grid(&original->input, places, &self->text, self->error);
    original->shape = shape_of(&self->text.grid);
    const gb_shrinker shrinker = {NULL, &self->text_candidate, probe, self, self->text.blank};
    fine = fine && gb_shrink(&shrinker, &self->text.grid, self->error);
    gb_buffer_free(&self->text.grid.bytes.memory);
    gb_buffer_free(&self->text_candidate.bytes.memory);
    return fine;
}

static bool shrink(stressing *self) {
    const gb_stress_plan *plan = self->plan;
    search_narrow(&self->search, &self->result->original);
    self->shrink_deadline = gb_now_ns() + GB_MAX(plan->search_ns, GB_LEAST_SHRINK_NS);
    bool fine =
        gb_cancelled(plan->cancel) || (plan->builtin ? shrink_case(self) : shrink_text(self));
    self->result->cut_short =
        self->search.cut_short || gb_now_ns() > self->shrink_deadline || gb_cancelled(plan->cancel);
    return fine || gb_cancelled(plan->cancel);
}

/* Shrinking can get stuck above a smaller failure of another shape. Then the built-in samples,
 * whose size can be bounded, are searched a little more. */
static bool find_and_shrink(stressing *self) {
    gb_stress_result *result = self->result;
    for (uint64_t count = UINT64_MAX;; count = SECOND_SEARCH_SAMPLES) {
        gb_trial found = {0};
        bool fine = search_run(&self->search, count, &found, self->error);
        result->tried = count == UINT64_MAX ? self->search.runs : result->tried;
        if (!failed(&found))
            return fine;
        gb_trial_free(&result->shrunk);
        keep(self, &result->original, &found);
        if (!fine || result->original.culprit)
            return fine;
        if (!shrink(self))
            return false;
        uint64_t area = gb_trial_area(&gb_smallest_failure(result)->shape);
        if (self->plan->generator || area <= SMALL_ENOUGH_CELLS)
            return true;
        self->search.sampler.max_cells = GB_MIN(area - 1, 2 * SMALL_ENOUGH_CELLS);
    }
}

/* Uninitialised memory, or a stack that is just too small, fails only now and then. */
static bool passes_now(const stressing *self, const gb_trial *failure) {
    gb_trial again = {0};
    bool copied = gb_buffer_append(&again.input, failure->input.data, failure->input.size);
    if (copied)
        gb_trial_run(self->plan, self->worker, &again);
    bool passes = copied && again.record.status == GB_STATUS_OK;
    gb_trial_free(&again);
    return passes;
}

static bool generate_id(const stressing *self, uint64_t seed, uint64_t *id) {
    gb_trial trial = {.seed = seed};
    bool made = gb_trial_generate(self->plan, self->worker, &trial);
    *id = gb_trial_id(&trial);
    gb_trial_free(&trial);
    return made;
}

static gb_seeding check_seeding(const stressing *self) {
    uint64_t seed = self->plan->seed, first, id;
    if (!generate_id(self, seed, &first))
        return GB_SEEDING_FINE;
    for (unsigned offset = 0; offset < SEEDS_TO_LOOK_AT; offset++) {
        if (!generate_id(self, seed + offset, &id))
            return GB_SEEDING_FINE;
        if (id != first)
            return offset ? GB_SEEDING_FINE : GB_SEEDING_RANDOM;
    }
    return GB_SEEDING_CONSTANT;
}

bool gb_stress(const gb_stress_plan *plan, gb_stress_result *result, gb_error *error) {
    stressing self = {.plan = plan,
                      .result = result,
                      .worker = gb_program_worker_new(&plan->pipeline.problem, plan->cancel, error),
                      .error = error};
    if (!self.worker)
        return false;
    if (plan->generator)
        result->seeding = check_seeding(&self);
    self.search = (search_state){
        .plan = plan,
        .deadline = gb_now_ns() + plan->search_ns,
        .sampler = {.problem = plan->builtin, .statement = plan->statement, .random = {plan->seed}},
        .passed = gb_allocate(REMEMBERED, sizeof(uint64_t), error)};
    bool fine = self.search.passed && find_and_shrink(&self);
    result->shrink_runs = self.search.runs - result->tried;
    result->largest = self.search.largest;
    if (fine && failed(&result->original) && !result->original.culprit)
        result->flaky = passes_now(&self, gb_smallest_failure(result));
    free(self.search.passed);
    gb_program_worker_free(self.worker);
    return fine;
}
