/* Trying inputs in order on all threads, until one fails. Every input before a failure is finished,
 * so the failure that counts does not depend on the threads. */
#pragma once

#include "judge/stress/samples.h"
#include "judge/stress/stress.h"

typedef struct gb_search {
    const gb_stress_plan *plan;
    uint64_t deadline;
    gb_status wanted;      /* no other failure of the solution counts; `ok` lets every one count */
    char wanted_crash[64]; /* the signal or exit status, if that matters too */
    gb_sampler sampler;    /* if the plan has no generator; it is left just after the failure */
    uint64_t *passed; /* digests of inputs that need no second run, in the slot of the low bits */
    uint64_t runs;    /* of the solution */
    gb_trial_shape largest;
    bool cut_short; /* it had no time to try all the seeds that might give a smaller failure */
} gb_search;

enum {
    GB_SEARCH_REMEMBERS = 1 << 16 /* the slots of `passed` */
};

/* From now on, only a failure like this one counts. */
void gb_search_narrow(gb_search *search, const gb_trial *failure);
bool gb_search_has_passed(const gb_search *search, const gb_trial *trial);
/* Counts a trial that was run. True if it is a wanted failure, or has a culprit. */
bool gb_search_note(gb_search *search, const gb_trial *trial);

/* `found` is empty before, and stays so if none of at most `count` inputs fails. */
bool gb_search_run(gb_search *search, uint64_t count, gb_trial *found, gb_error *error);
