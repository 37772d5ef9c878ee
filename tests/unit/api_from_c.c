#include <gridbatch/gridbatch.h>

#include "api_from_c.h"

#include <stdatomic.h>
#include <string.h>

#define EXPECT(condition)                                                                          \
    if (!(condition))                                                                              \
    return #condition

static const char *use_solver(gridbatch_solver *solver) {
    static const char input[] = "1 3 3\nO..\n";
    const size_t input_size = sizeof input - 1;
    const char *answer;
    size_t size;
    EXPECT(gridbatch_solve(solver, NULL, input, input_size, &answer, &size) == GRIDBATCH_OK);
    EXPECT(size == 4 && strcmp(answer, "..O\n") == 0);
    EXPECT(gridbatch_check(solver, "bomberman", input, input_size, answer, size) == GRIDBATCH_OK);
    EXPECT(gridbatch_check(solver, NULL, input, input_size, ".OO", 3) == GRIDBATCH_WRONG);
    EXPECT(strstr(gridbatch_solver_message(solver), "answer:1:2: "));
    EXPECT(gridbatch_solve(solver, NULL, input, 8, &answer, &size) == GRIDBATCH_INVALID);
    EXPECT(!answer && !size && strstr(gridbatch_solver_message(solver), "input:2:1: "));
    EXPECT(gridbatch_solve(solver, "chess", input, input_size, &answer, &size) == GRIDBATCH_ERROR);
    return "";
}

const char *solve_and_check_from_c(void) {
    gridbatch_solver *solver = gridbatch_solver_new();
    const char *failure = solver ? use_solver(solver) : "out of memory";
    gridbatch_solver_free(solver);
    return failure;
}

static void count_right(void *context, const gridbatch_case *result, size_t done, size_t total) {
    if (gridbatch_case_status(result) == GRIDBATCH_OK && done <= total)
        atomic_fetch_add((atomic_int *)context, 1);
}

static void cancel(void *context, const gridbatch_case *result, size_t done, size_t total) {
    (void)result, (void)done, (void)total;
    gridbatch_batch_cancel(context);
}

static const char *use_batch(gridbatch_batch *batch, const char *set) {
    atomic_int right = 0;
    EXPECT(gridbatch_batch_run(batch, NULL, 0) == GRIDBATCH_ERROR);
    EXPECT(gridbatch_batch_add_set(batch, set) == GRIDBATCH_OK);
    gridbatch_batch_set_progress(batch, count_right, &right);
    EXPECT(gridbatch_batch_run(batch, NULL, GRIDBATCH_VERIFY) == GRIDBATCH_WRONG);
    EXPECT(gridbatch_batch_case_count(batch) == 3 && atomic_load(&right) == 2);
    const gridbatch_case *second = gridbatch_batch_case(batch, 1);
    EXPECT(strcmp(gridbatch_case_name(second), "2") == 0);
    EXPECT(strcmp(gridbatch_status_name(gridbatch_case_status(second)), "wrong") == 0);

    gridbatch_batch_set_threads(batch, 1);
    gridbatch_batch_set_progress(batch, cancel, batch);
    EXPECT(gridbatch_batch_run(batch, NULL, 0) == GRIDBATCH_SKIPPED);
    return "";
}

const char *run_batch_from_c(const char *set) {
    gridbatch_batch *batch = gridbatch_batch_new();
    const char *failure = batch ? use_batch(batch, set) : "out of memory";
    gridbatch_batch_free(batch);
    return failure;
}
