#include "judge/stress/stress.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "judge/stress/search.h"
#include "judge/stress/shrink.h"
#include "problem/builtin/table.h"

#include <stdlib.h>

enum {
    SMALL_ENOUGH_CELLS = 100,
    SECOND_SEARCH_SAMPLES = 1500,
    SEEDS_TO_LOOK_AT = 12 /* to tell "R C" from "C R" and "N K", or to see that seeds matter */
};

typedef struct stressing {
    const gb_stress_plan *plan;
    gb_stress_result *result;
    gb_worker *worker;
    gb_search search;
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
        !gb_search_has_passed(&self->search, &trial);
    if (is_new)
        gb_trial_run(plan, self->worker, &trial);
    if (is_new && gb_search_note(&self->search, &trial) && !trial.culprit) {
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
    gb_search_narrow(&self->search, &self->result->original);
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
        bool fine = gb_search_run(&self->search, count, &found, self->error);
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
    self.search = (gb_search){
        .plan = plan,
        .deadline = gb_now_ns() + plan->search_ns,
        .sampler = {.problem = plan->builtin, .statement = plan->statement, .random = {plan->seed}},
        .passed = gb_allocate(GB_SEARCH_REMEMBERS, sizeof(uint64_t), error)};
    bool fine = self.search.passed && find_and_shrink(&self);
    result->shrink_runs = self.search.runs - result->tried;
    result->largest = self.search.largest;
    if (fine && failed(&result->original) && !result->original.culprit)
        result->flaky = passes_now(&self, gb_smallest_failure(result));
    free(self.search.passed);
    gb_program_worker_free(self.worker);
    return fine;
}
