#include "batch/solve_job.h"

#include "base/digest.h"
#include "batch/case_steps.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

uint64_t gb_own_program_id(void) {
    static const char program[] = "gridbatch " GB_VERSION;
    return gb_digest(program, sizeof program, 0);
}

static bool verify_expected(gb_workspace *workspace, const gb_case *item, gb_record *record) {
    if (item->expected.path)
        return gb_step_judge(workspace, &item->expected, GB_ROLE_EXPECTED, record);
    return gb_step_miss_expected(item, record);
}

/* Judges NAME.out and NAME.out.gz, whichever are there. */
static bool verify_output(gb_workspace *workspace, const char *directory, const gb_case *item,
                          gb_record *record) {
    bool found = false, right = true;
    for (int gzip = 0; gzip <= 1 && right; gzip++) {
        char *path = gb_output_path(directory, item->name, gzip);
        gb_error error;
        struct stat status;
        if (!path) {
            right = gb_fail_memory(&error) || gb_record_fail(record, &error, item->input.label);
        } else if (stat(path, &status) == 0) {
            found = true;
            record->output_bytes = (uint64_t)status.st_size;
            right = gb_step_judge(workspace, &(gb_file){path, path, NULL}, GB_ROLE_OUTPUT, record);
        } else if (errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG) {
            gb_error_set_errno(&error, errno, "cannot open");
            right = gb_record_fail(record, &error, path);
        }
        free(path);
    }
    if (right && !found)
        gb_record_set(record, GB_STATUS_MISSING, "%s/%s.out: no such output", directory,
                      item->name);
    return right && found;
}

/* An expected file that cannot be opened is left alone. One that is wrong or damaged is not. */
static void update(const gb_solve_plan *plan, gb_workspace *workspace, const gb_case *item,
                   gb_record *record) {
    gb_error error;
    gb_verdict verdict = {0};
    if (item->expected.path) {
        bool judged =
            gb_find_verdict(workspace, &item->expected, GB_ROLE_EXPECTED, record, &verdict, &error);
        free(verdict.diff);
        if (!judged && error.kind != GB_ERROR_CONTENT) {
            gb_record_fail(record, &error, item->expected.label);
            return;
        }
    }
    if (!verdict.right)
        gb_destination_write_own(plan->destination, item, workspace, record);
}

static void run_case(void *context, void *worker, size_t index, gb_record *record) {
    const gb_solve_plan *plan = context;
    gb_workspace *workspace = worker;
    const gb_case *item = &plan->set->cases[index];
    if (!gb_step_admit(item, record) ||
        !gb_step_read(workspace, &item->input, plan->problem, record))
        return;
    bool reused =
        plan->destination && gb_destination_reuse_own(plan->destination, item, workspace, record);
    if ((reused && !plan->verify) || !gb_step_solve(workspace, &item->input, record))
        return;
    if (plan->update) {
        update(plan, workspace, item, record);
        return;
    }
    if (plan->destination && !reused &&
        !gb_destination_write_own(plan->destination, item, workspace, record))
        return;
    if (plan->outputs && !verify_output(workspace, plan->outputs, item, record))
        return;
    if (plan->verify && (item->expected.path || !plan->outputs))
        verify_expected(workspace, item, record);
}

static uint64_t weigh(void *context, size_t index) {
    return ((const gb_solve_plan *)context)->set->cases[index].weight;
}

gb_job gb_solve_job(gb_solve_plan *plan) {
    return (gb_job){plan, gb_open_workspace_worker, gb_close_workspace_worker, run_case, weigh};
}
