/* libgridbatch: solve, check and batch-run grid problems.
 *
 * The library never prints, never exits and installs no signal handler. Different handles may be
 * used on different threads at once; one handle serves one thread at a time, except where a
 * function says otherwise. Strings that a function is given are copied. Strings that it returns
 * belong to the handle, and may hold any bytes that a file name does.
 *
 * Enumerations only grow: expect values that are not listed here. */
#ifndef GRIDBATCH_GRIDBATCH_H
#define GRIDBATCH_GRIDBATCH_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define GRIDBATCH_API __attribute__((visibility("default")))
#else
#define GRIDBATCH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The version of the library in use, as "MAJOR.MINOR.PATCH". */
GRIDBATCH_API const char *gridbatch_version(void);

typedef enum gridbatch_status {
    GRIDBATCH_OK = 0,      /* solved or accepted */
    GRIDBATCH_WRONG = 1,   /* the answer is not right */
    GRIDBATCH_INVALID = 2, /* the input is not a case */
    GRIDBATCH_MISSING = 3, /* there is no expected file, or one without an input */
    GRIDBATCH_ERROR = 4,   /* a file or memory failed, or an argument makes no sense */
    GRIDBATCH_SKIPPED = 5  /* not reached, because the run was cancelled */
} gridbatch_status;

/* "ok", "wrong" and so on, as in reports; "unknown" for any other value. */
GRIDBATCH_API const char *gridbatch_status_name(gridbatch_status status);

/* ---- One case in memory ----
 *
 * `problem` is "islands", "bomberman" or "whiten", or NULL to tell it from the input. Inputs and
 * answers are the bytes of a file, plain or gzip, and need no NUL. */

/* Working memory, kept from one case to the next. Reuse never changes a result. */
typedef struct gridbatch_solver gridbatch_solver;

/* NULL when memory runs out. */
GRIDBATCH_API gridbatch_solver *gridbatch_solver_new(void);
/* Accepts NULL. */
GRIDBATCH_API void gridbatch_solver_free(gridbatch_solver *solver);

/* Returns OK, INVALID or ERROR. With OK, *answer is the answer's text, followed by a NUL that
 * *answer_size does not count; else NULL and 0. The text lasts until the next gridbatch_solve on
 * this solver, or until that is freed, so it may be passed to gridbatch_check. */
GRIDBATCH_API gridbatch_status gridbatch_solve(gridbatch_solver *solver, const char *problem,
                                               const void *input, size_t input_size,
                                               const char **answer, size_t *answer_size);

/* Whether `answer` is right for `input`: OK, WRONG, INVALID or ERROR. Where a problem has many
 * right answers, each of them is OK. */
GRIDBATCH_API gridbatch_status gridbatch_check(gridbatch_solver *solver, const char *problem,
                                               const void *input, size_t input_size,
                                               const void *answer, size_t answer_size);

/* Why the last solve or check was not OK, as "input:LINE:COLUMN: cause" or "answer:..."; else "".
 * The wording may change. It lasts until the next call on the solver. */
GRIDBATCH_API const char *gridbatch_solver_message(const gridbatch_solver *solver);

/* ---- A set of cases ---- */

/* The settings of a run, and afterwards its results. */
typedef struct gridbatch_batch gridbatch_batch;
/* The result of one case. It lasts until its batch is run again or freed. */
typedef struct gridbatch_case gridbatch_case;

/* Called as each case ends, on any of the run's threads but never on two at once. It may read
 * `result`, and call gridbatch_batch_cancel, but must not otherwise use the batch or throw. */
typedef void (*gridbatch_progress)(void *context, const gridbatch_case *result, size_t done,
                                   size_t total);

/* Flags for gridbatch_batch_run. Each does what the command's option of that name does. */
enum {
    GRIDBATCH_VERIFY = 1, /* hold each answer against its expected file */
    GRIDBATCH_GZIP = 2,   /* compress the outputs */
    GRIDBATCH_RESUME = 4, /* keep outputs that are intact and up to date */
    GRIDBATCH_FORCE = 8,  /* replace files in a directory that gridbatch has not written to */
    GRIDBATCH_SYNC = 16   /* flush each output to the disk before it appears */
};

/* NULL when memory runs out. */
GRIDBATCH_API gridbatch_batch *gridbatch_batch_new(void);
/* Accepts NULL. */
GRIDBATCH_API void gridbatch_batch_free(gridbatch_batch *batch);

/* Adds a directory, a case file or an archive. OK, or ERROR when memory runs out. */
GRIDBATCH_API gridbatch_status gridbatch_batch_add_set(gridbatch_batch *batch, const char *path);
/* NULL, the default, tells the problem from each file. ERROR for an unknown name. */
GRIDBATCH_API gridbatch_status gridbatch_batch_set_problem(gridbatch_batch *batch,
                                                           const char *problem);
/* 0, the default, is OMP_NUM_THREADS or else all usable CPUs. */
GRIDBATCH_API void gridbatch_batch_set_threads(gridbatch_batch *batch, unsigned threads);
/* NULL, the default, is no callback. */
GRIDBATCH_API void gridbatch_batch_set_progress(gridbatch_batch *batch, gridbatch_progress callback,
                                                void *context);

/* Solves every case. Unless `output_directory` is NULL, writes NAME.out for each and report.json
 * there. Returns ERROR if the run itself could not go on, as when no case is found. Otherwise it
 * returns the status of the first case that failed, else SKIPPED if one was not reached, else OK.
 *
 * With more than one thread it uses OpenMP, which a child of fork() cannot use after its parent. */
GRIDBATCH_API gridbatch_status gridbatch_batch_run(gridbatch_batch *batch,
                                                   const char *output_directory, unsigned flags);

/* Makes the run under way, or else the next one, stop soon. Any thread or signal handler may call
 * this at any time. */
GRIDBATCH_API void gridbatch_batch_cancel(gridbatch_batch *batch);

/* Why the last call that returns a status was not OK; else "". The wording may change. */
GRIDBATCH_API const char *gridbatch_batch_message(const gridbatch_batch *batch);

/* The last run's cases, in natural order of their names. NULL for an index past the last. */
GRIDBATCH_API size_t gridbatch_batch_case_count(const gridbatch_batch *batch);
GRIDBATCH_API const gridbatch_case *gridbatch_batch_case(const gridbatch_batch *batch,
                                                         size_t index);

GRIDBATCH_API const char *gridbatch_case_name(const gridbatch_case *result);
GRIDBATCH_API gridbatch_status gridbatch_case_status(const gridbatch_case *result);
/* The cause of a failure, as "FILE:LINE:COLUMN: cause"; or a note; or "". */
GRIDBATCH_API const char *gridbatch_case_message(const gridbatch_case *result);
GRIDBATCH_API uint64_t gridbatch_case_total_ns(const gridbatch_case *result);

#ifdef __cplusplus
}
#endif

#endif
