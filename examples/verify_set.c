/* Verifies a test set, and prints each case as it ends.
 *
 *   cc verify_set.c $(pkg-config --cflags --libs gridbatch) -o verify_set
 *   ./verify_set tests/
 */
#include <gridbatch/gridbatch.h>

#include <stdio.h>

static void print_case(void *context, const gridbatch_case *result, size_t done, size_t total) {
    fprintf(context, "[%zu/%zu] %s: %s %s\n", done, total, gridbatch_case_name(result),
            gridbatch_status_name(gridbatch_case_status(result)), gridbatch_case_message(result));
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: verify_set SET\n");
        return 2;
    }
    gridbatch_batch *batch = gridbatch_batch_new();
    if (!batch) {
        fprintf(stderr, "out of memory\n");
        return 2;
    }
    gridbatch_batch_set_progress(batch, print_case, stdout);

    gridbatch_status status = gridbatch_batch_add_set(batch, argv[1]);
    if (status == GRIDBATCH_OK)
        status = gridbatch_batch_run(batch, NULL, GRIDBATCH_VERIFY);

    if (status == GRIDBATCH_OK)
        printf("all %zu cases are ok\n", gridbatch_batch_case_count(batch));
    else
        fprintf(stderr, "%s: %s\n", gridbatch_status_name(status), gridbatch_batch_message(batch));
    gridbatch_batch_free(batch);
    return status == GRIDBATCH_OK ? 0 : 1;
}
