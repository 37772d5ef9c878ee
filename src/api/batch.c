#include "base/cpu.h"
#include "base/numbers.h"
#include "batch/driver.h"
#include "batch/threads.h"
#include "gridbatch/gridbatch.h"
#include "problem/builtin/table.h"
#include "problem/plugin/definition.h"
#include "result/outcome.h"
#include "result/record.h"

#include <stdlib.h>
#include <string.h>

enum {
    OUTPUT_FLAGS = GRIDBATCH_GZIP | GRIDBATCH_RESUME | GRIDBATCH_FORCE | GRIDBATCH_SYNC
};

/* By public value. The library judges no programs, so their statuses do not occur. */
static const gb_status statuses[] = {GB_STATUS_OK,      GB_STATUS_WRONG, GB_STATUS_INVALID,
                                     GB_STATUS_MISSING, GB_STATUS_ERROR, GB_STATUS_SKIPPED};

static gridbatch_status public_status(gb_status status) {
    for (size_t i = 0; i < GB_COUNT(statuses); i++)
        if (statuses[i] == status)
            return (gridbatch_status)i;
    return GRIDBATCH_ERROR;
}

const char *gridbatch_status_name(gridbatch_status status) {
    return (size_t)status < GB_COUNT(statuses) ? gb_status_name(statuses[status]) : "unknown";
}

const char *gridbatch_version(void) {
    return GB_VERSION;
}

struct gridbatch_batch {
    gb_buffer paths; /* of const char *, in the arena */
    gb_arena arena;
    gb_problem problem;
    gb_plugin own;
    unsigned threads;
    gridbatch_progress callback;
    void *context;
    gb_cancel cancel;
    gb_driver driver; /* of the last run */
    gb_error error;
};

/* A gridbatch_case is a gb_record under another name. */
static const gb_record *record_of(const gridbatch_case *result) {
    return (const gb_record *)result;
}

gridbatch_batch *gridbatch_batch_new(void) {
    gridbatch_batch *batch = calloc(1, sizeof *batch);
    if (batch)
        batch->problem = gb_builtin_problem(NULL);
    return batch;
}

void gridbatch_batch_free(gridbatch_batch *batch) {
    if (!batch)
        return;
    gb_driver_close(&batch->driver);
    gb_buffer_free(&batch->paths);
    gb_arena_free(&batch->arena);
    free(batch);
}

static gridbatch_status conclude(gridbatch_batch *batch, bool fine) {
    if (fine)
        batch->error.message[0] = '\0';
    return fine ? GRIDBATCH_OK : GRIDBATCH_ERROR;
}

gridbatch_status gridbatch_batch_add_set(gridbatch_batch *batch, const char *path) {
    const char *copy = gb_arena_copy(&batch->arena, path, strlen(path));
    return conclude(batch, (copy && gb_buffer_append(&batch->paths, &copy, sizeof copy)) ||
                               gb_fail_memory(&batch->error));
}

gridbatch_status gridbatch_batch_set_problem(gridbatch_batch *batch, const char *problem) {
    return conclude(batch, gb_problem_named(problem, &batch->problem, &batch->error));
}

gridbatch_status gridbatch_batch_set_own_problem(gridbatch_batch *batch,
                                                 const gridbatch_problem *problem) {
    return problem ? conclude(batch, gb_define_plugin(problem, &batch->own, &batch->problem,
                                                      &batch->error))
                   : gridbatch_batch_set_problem(batch, NULL);
}

void gridbatch_batch_set_threads(gridbatch_batch *batch, unsigned threads) {
    batch->threads = GB_MIN(threads, GB_MAX_THREADS);
}

void gridbatch_batch_set_progress(gridbatch_batch *batch, gridbatch_progress callback,
                                  void *context) {
    batch->callback = callback;
    batch->context = context;
}

static void relay_progress(void *context, const gb_progress *progress) {
    const gridbatch_batch *batch = context;
    batch->callback(batch->context, (const gridbatch_case *)progress->record, progress->done,
                    progress->total);
}

static bool drive(gridbatch_batch *batch, const char *directory, unsigned flags) {
    gb_error *error = &batch->error;
    gb_strings paths = {(const char *const *)(void *)batch->paths.data,
                        batch->paths.size / sizeof(const char *)};
    if (flags & ~(unsigned)(GRIDBATCH_VERIFY | OUTPUT_FLAGS))
        return gb_fail(error, GB_ERROR_USAGE, "unknown flags");
    if (directory ? !*directory : (flags & OUTPUT_FLAGS) != 0)
        return gb_fail(error, GB_ERROR_USAGE, "writing outputs needs an output directory");
    if (!paths.count)
        return gb_fail(error, GB_ERROR_USAGE, "no set was added");
    gb_driver *driver = &batch->driver;
    *driver =
        (gb_driver){.command = directory ? "run" : "verify",
                    .cases = {.paths = paths, .output_directory = directory},
                    .outputs = {.directory = directory,
                                .gzip = flags & GRIDBATCH_GZIP,
                                .resume = flags & GRIDBATCH_RESUME,
                                .force = flags & GRIDBATCH_FORCE,
                                .sync = flags & GRIDBATCH_SYNC},
                    .loop = {.threads = batch->threads,
                             .cancel = &batch->cancel,
                             .on_progress = batch->callback ? relay_progress : NULL,
                             .progress_context = batch},
                    .pipeline = {.problem = batch->problem, .verify = flags & GRIDBATCH_VERIFY}};
    if (batch->problem.identify)
        gb_keep_stacks_large();
    if (!gb_driver_begin(driver, error) || !gb_driver_find_cases(driver, error) ||
        !gb_driver_solve(driver, error))
        return false;
    gb_driver_finish(driver);
    const gb_reason *trouble = gb_run_find_reason(&driver->run, GB_REASON_TROUBLE);
    return !trouble || gb_fail(error, GB_ERROR_SYSTEM, "%s", trouble->message);
}

static gridbatch_status sum_up(gridbatch_batch *batch) {
    gridbatch_status status = conclude(batch, true);
    for (size_t i = 0; i < batch->driver.run.record_count; i++) {
        const gb_record *record = &batch->driver.run.records[i];
        if (gb_status_failed(record->status)) {
            gb_error_set(&batch->error, GB_ERROR_CONTENT, 0, 0, "%s", gb_record_message(record));
            return public_status(record->status);
        }
        if (record->status == GB_STATUS_SKIPPED && status == GRIDBATCH_OK) {
            (void)gb_fail_cancelled(&batch->error);
            status = GRIDBATCH_SKIPPED;
        }
    }
    return status;
}

gridbatch_status gridbatch_batch_run(gridbatch_batch *batch, const char *output_directory,
                                     unsigned flags) {
    gb_driver_close(&batch->driver);
    bool ran = drive(batch, output_directory, flags);
    gb_driver_release(&batch->driver);
    gb_cancel_lower(&batch->cancel);
    if (ran)
        return sum_up(batch);
    return batch->error.kind == GB_ERROR_CANCELLED ? GRIDBATCH_SKIPPED : GRIDBATCH_ERROR;
}

void gridbatch_batch_cancel(gridbatch_batch *batch) {
    gb_cancel_raise(&batch->cancel);
}

const char *gridbatch_batch_message(const gridbatch_batch *batch) {
    return batch->error.message;
}

size_t gridbatch_batch_case_count(const gridbatch_batch *batch) {
    return batch->driver.run.record_count;
}

const gridbatch_case *gridbatch_batch_case(const gridbatch_batch *batch, size_t index) {
    return index < batch->driver.run.record_count
               ? (const gridbatch_case *)&batch->driver.run.records[index]
               : NULL;
}

const char *gridbatch_case_name(const gridbatch_case *result) {
    return record_of(result)->name;
}

gridbatch_status gridbatch_case_status(const gridbatch_case *result) {
    return public_status(record_of(result)->status);
}

const char *gridbatch_case_message(const gridbatch_case *result) {
    return gb_record_message(record_of(result));
}

uint64_t gridbatch_case_total_ns(const gridbatch_case *result) {
    return record_of(result)->total_ns;
}
