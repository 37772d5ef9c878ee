#include "problems/workspace.h"

#include "base/numbers.h"
#include "grid/answer_reader.h"
#include "grid/case_reader.h"
#include "grid/writer.h"

#include <stdlib.h>

gb_workspace *gb_workspace_new(const gb_cancel *cancel, gb_error *error) {
    const gb_kernels *kernels = gb_kernels_choose(error);
    if (!kernels)
        return NULL;
    gb_workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace) {
        (void)gb_fail_memory(error);
        return NULL;
    }
    workspace->scratch.kernels = kernels;
    workspace->scratch.cancel = workspace->source.cancel = workspace->sink.cancel = cancel;
    return workspace;
}

void gb_workspace_free(gb_workspace *workspace) {
    if (!workspace)
        return;
    gb_source_free(&workspace->source);
    gb_sink_free(&workspace->sink);
    gb_plane_free(&workspace->grid.cells);
    gb_answer_free(&workspace->answer);
    gb_answer_free(&workspace->candidate);
    gb_plane_free(&workspace->faults);
    for (size_t i = 0; i < GB_COUNT(workspace->scratch.planes); i++)
        gb_plane_free(&workspace->scratch.planes[i]);
    for (size_t i = 0; i < GB_COUNT(workspace->scratch.buffers); i++)
        gb_buffer_free(&workspace->scratch.buffers[i]);
    free(workspace);
}

static const gb_format *format_at(size_t index) {
    return index < gb_problem_count ? &gb_problems[index]->format : NULL;
}

bool gb_workspace_read(gb_workspace *workspace, const gb_problem *problem, gb_error *error) {
    gb_formats formats = {format_at, problem ? &problem->format : NULL};
    bool read = gb_read_case(&workspace->source, workspace->scratch.kernels, formats,
                             &workspace->grid, &workspace->title_lines, error);
    /* The format is a problem's first member. */
    workspace->problem = (const gb_problem *)workspace->grid.format;
    return read;
}

bool gb_workspace_solve(gb_workspace *workspace, gb_error *error) {
    workspace->answer.has_high = false;
    return workspace->problem->solve(&workspace->grid, &workspace->answer, &workspace->scratch,
                                     error);
}

static bool write_input(gb_sink *sink, const void *subject, gb_error *error) {
    (void)error;
    const gb_workspace *workspace = subject;
    gb_write_case(sink, workspace->scratch.kernels, &workspace->grid);
    return true;
}

gb_content gb_workspace_input(const gb_workspace *workspace) {
    return (gb_content){write_input, workspace};
}

static bool write_answer(gb_sink *sink, const void *subject, gb_error *error) {
    (void)error;
    const gb_workspace *workspace = subject;
    gb_write_answer(sink, workspace->scratch.kernels, workspace->grid.format, &workspace->answer);
    return true;
}

gb_content gb_workspace_answer(const gb_workspace *workspace) {
    return (gb_content){write_answer, workspace};
}

bool gb_workspace_identify_clean_answer(gb_workspace *workspace, uint64_t *id) {
    gb_flaw flaw;
    gb_error error;
    if (!gb_read_answer(&workspace->source, workspace->scratch.kernels, &workspace->grid,
                        &workspace->candidate, &flaw, &error) ||
        flaw.found || flaw.untidy)
        return false;
    *id = gb_answer_id(&workspace->candidate);
    return true;
}
