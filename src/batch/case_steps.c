#include "batch/case_steps.h"

#include "base/clock.h"

#include <stdlib.h>

void *gb_open_workspace_worker(void *context, const gb_cancel *cancel, gb_error *error) {
    (void)context;
    return gb_workspace_new(cancel, error);
}

void gb_close_workspace_worker(void *worker) {
    gb_workspace_free(worker);
}

bool gb_step_admit(const gb_case *item, gb_record *record) {
    if (item->fault)
        gb_record_set(record, GB_STATUS_ERROR, "%s", item->fault);
    else if (!item->input.path)
        gb_record_set(record, GB_STATUS_MISSING, "%s: this expected file has no input",
                      item->expected.label);
    return !item->fault && item->input.path;
}

bool gb_step_miss_expected(const gb_case *item, gb_record *record) {
    if (item->own_output)
        gb_record_set(
            record, GB_STATUS_MISSING,
            "%s: no expected file; %s is gridbatch's own output (--update writes expected "
            "files)",
            item->input.label, item->own_output);
    else
        gb_record_set(record, GB_STATUS_MISSING, "%s: no expected file", item->input.label);
    return false;
}

static bool read_input(gb_workspace *workspace, const char *path, const gb_problem *problem,
                       gb_record *record, gb_error *error) {
    if (!gb_source_open(&workspace->source, path, GB_SOURCE_TEXT, error))
        return false;
    bool read = gb_workspace_read(workspace, problem, error);
    record->input_bytes = gb_source_stored_size(&workspace->source);
    record->problem = workspace->problem ? workspace->problem->format.name : NULL;
    if (workspace->title_lines && workspace->grid.cells.rows)
        gb_record_note(record, "skipped a title of %u line%s", workspace->title_lines,
                       workspace->title_lines == 1 ? "" : "s");
    if (read) {
        record->rows = workspace->grid.cells.rows;
        record->cols = workspace->grid.cells.cols;
        record->input_id = gb_grid_id(&workspace->grid);
    }
    return read;
}

bool gb_step_read(gb_workspace *workspace, const gb_file *input, const gb_problem *problem,
                  gb_record *record) {
    uint64_t mark = gb_now_ns();
    gb_error error;
    bool read = read_input(workspace, input->path, problem, record, &error);
    gb_source_close(&workspace->source);
    record->phase_ns[GB_PHASE_READ] += gb_lap_ns(&mark);
    return read || gb_record_fail_input(record, &error, input->label);
}

bool gb_step_solve(gb_workspace *workspace, const gb_file *input, gb_record *record) {
    uint64_t mark = gb_now_ns();
    gb_error error;
    bool solved = gb_workspace_solve(workspace, &error);
    record->phase_ns[GB_PHASE_SOLVE] += gb_lap_ns(&mark);
    return solved || gb_record_fail(record, &error, input->label);
}

bool gb_find_verdict(gb_workspace *workspace, const gb_file *file, gb_role role, gb_record *record,
                     gb_verdict *verdict, gb_error *error) {
    uint64_t mark = gb_now_ns();
    bool judged = gb_source_open(&workspace->source, file->path, GB_SOURCE_TEXT, error) &&
                  gb_workspace_judge(workspace, role, verdict, error);
    gb_source_close(&workspace->source);
    record->phase_ns[GB_PHASE_CHECK] += gb_lap_ns(&mark);
    return judged;
}

bool gb_step_judge(gb_workspace *workspace, const gb_file *file, gb_role role, gb_record *record) {
    gb_error error;
    gb_verdict verdict;
    if (!gb_find_verdict(workspace, file, role, record, &verdict, &error))
        return gb_record_fail(record, &error, file->label);
    if (!verdict.right) {
        gb_error_locate(&verdict.reason, file->label);
        gb_record_set(record, GB_STATUS_WRONG, "%s", verdict.reason.message);
        free(record->diff);
        record->diff = verdict.diff;
    }
    return verdict.right;
}
