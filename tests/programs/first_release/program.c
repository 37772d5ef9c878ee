/* Calls every function of the first release, and prints what that promised. Takes a set and an
 * output directory. */
#include <gridbatch/gridbatch.h>

#include <stdio.h>
#include <string.h>

static void show(const char *what, gridbatch_status status, const char *message) {
    printf("%s: %d %s, %s\n", what, status, gridbatch_status_name(status),
           *message ? "with a message" : "no message");
}

static void use_solver(gridbatch_solver *solver) {
    static const char *const inputs[] = {"1 2 5\n.O\n", "1 2\n#.\n", "1 2\nWB\n", "1 2 5\n.\n"};
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        const char *input = inputs[i], *answer;
        size_t size;
        gridbatch_status status =
            gridbatch_solve(solver, NULL, input, strlen(input), &answer, &size);
        printf("input %zu: %zu bytes\n%s", i, size, answer ? answer : "");
        show("solve", status, gridbatch_solver_message(solver));
        status = gridbatch_check(solver, NULL, input, strlen(input), "OO\n", 3);
        show("check", status, gridbatch_solver_message(solver));
    }
    gridbatch_status status = gridbatch_check(solver, "chess", "", 0, "", 0);
    show("another problem", status, gridbatch_solver_message(solver));
}

static void count_calls(void *calls, const gridbatch_case *result, size_t done, size_t total) {
    *(size_t *)calls += result && done <= total;
}

static void run(gridbatch_batch *batch, const char *what, const char *directory, unsigned flags) {
    gridbatch_status status = gridbatch_batch_run(batch, directory, flags);
    show(what, status, gridbatch_batch_message(batch));
    for (size_t i = 0; i < gridbatch_batch_case_count(batch); i++) {
        const gridbatch_case *result = gridbatch_batch_case(batch, i);
        printf("  %s, ", gridbatch_case_total_ns(result) ? "timed" : "not timed");
        show(gridbatch_case_name(result), gridbatch_case_status(result),
             gridbatch_case_message(result));
    }
}

static void use_batch(gridbatch_batch *batch, const char *set, const char *directory) {
    size_t calls = 0;
    run(batch, "no set", NULL, 0);
    show("add", gridbatch_batch_add_set(batch, set), "");
    show("another problem", gridbatch_batch_set_problem(batch, "chess"), "");
    gridbatch_batch_set_threads(batch, 2);
    gridbatch_batch_set_progress(batch, count_calls, &calls);
    run(batch, "verify", NULL, GRIDBATCH_VERIFY);
    printf("%zu calls\n", calls);
    run(batch, "write", directory, GRIDBATCH_GZIP | GRIDBATCH_SYNC | GRIDBATCH_FORCE);
    run(batch, "resume", directory, GRIDBATCH_GZIP | GRIDBATCH_RESUME | GRIDBATCH_VERIFY);
    gridbatch_batch_cancel(batch);
    show("cancelled", gridbatch_batch_run(batch, NULL, 0), "");
    show("whiten", gridbatch_batch_set_problem(batch, "whiten"), "");
    run(batch, "as whiten", NULL, 0);
}

int main(int count, char **words) {
    gridbatch_solver *solver = gridbatch_solver_new();
    gridbatch_batch *batch = gridbatch_batch_new();
    int status = count == 3 && solver && batch && strchr(gridbatch_version(), '.') ? 0 : 2;
    if (status == 0) {
        use_solver(solver);
        use_batch(batch, words[1], words[2]);
    }
    gridbatch_batch_free(batch);
    gridbatch_solver_free(solver);
    return status;
}
