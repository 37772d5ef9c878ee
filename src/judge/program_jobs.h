/* The pipeline with other people's programs in it: `judge` and `run --solution`. */
#pragma once

#include "batch/driver.h"
#include "judge/checker.h"
#include "result/record.h"

#include <pthread.h>

/* What a package says of one case. All zero for a case that lies in none. */
typedef struct gb_case_rules {
    gb_comparison comparison;
    const char *arguments; /* for the checker */
    const gb_checker *checker;
} gb_case_rules;

/* Which solutions run on which cases. The rest stay `skipped`. */
typedef struct gb_choice {
    bool (*takes)(const void *context, const char *solution, const char *case_name); /* NULL: all */
    const void *context;
} gb_choice;

typedef struct gb_program_plan {
    const gb_case_rules *rules;   /* by case; or NULL */
    const gb_programs *solutions; /* built */
    gb_limits limits;
    gb_checker checker; /* no program: the pipeline's comparison decides */
    unsigned expected;  /* as in gb_checks. With any, fail_fast stops each solution at them alone */
    bool inputs_are_bytes; /* the problem does not read them, and only explains differences */
    bool needs_expected;   /* even with a checker */
    bool fail_fast_each;
    bool verbose; /* a wrong case's message gets its standard error */
    gb_choice choice;
} gb_program_plan;

/* Gives the run its solutions and a record for each of them and each case, and fills those. */
bool gb_run_programs(const gb_program_plan *plan, gb_driver *driver, gb_error *error);

/* Puts a case's rules into copies of the plan and the pipeline. */
void gb_apply_case_rules(gb_program_plan *plan, gb_pipeline *pipeline, size_t index);

/* The pipeline with the plan's tables in it. The plan must outlive that. */
gb_pipeline gb_program_pipeline(const gb_program_plan *plan, gb_pipeline pipeline);

/* A worker with a runner. */
gb_worker *gb_program_worker_new(const gb_problem *problem, const gb_cancel *cancel,
                                 gb_error *error);
void gb_program_worker_free(void *worker);
/* True if the program kept its limits and exited with 0. gb_runner_output is then its answer. */
bool gb_run_program(gb_runner *runner, const gb_program *program, const gb_limits *limits,
                    gb_record *record);

/* Cases that are at work at once slow each other down, so a timeout among them counts
 * only after it has happened again with the others held back. */

typedef struct gb_timeout_retry {
    pthread_rwlock_t gate;
    uint64_t arrivals, present; /* atomic */
    bool fail_fast, timeout_confirmed;
} gb_timeout_retry;

/* Whoever waits to be alone must not be overtaken for ever. */
#define GB_TIMEOUT_RETRY .gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP

/* Makes the attempt, and after a timeout in company makes it again alone. */
void gb_timeout_retry_attempt(gb_timeout_retry *retry,
                              void (*attempt)(void *context, gb_record *record), void *context,
                              gb_record *record);
