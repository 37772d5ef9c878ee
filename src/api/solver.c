#include "gridbatch/gridbatch.h"
#include "problems/workspace.h"

#include <stdlib.h>

struct gridbatch_solver {
    gb_workspace *workspace; /* made on first use, so that its errors have a message */
    gb_buffer answer;
    gb_error error;
};

gridbatch_solver *gridbatch_solver_new(void) {
    return calloc(1, sizeof(gridbatch_solver));
}

void gridbatch_solver_free(gridbatch_solver *solver) {
    if (!solver)
        return;
    gb_workspace_free(solver->workspace);
    gb_buffer_free(&solver->answer);
    free(solver);
}

static gridbatch_status read_and_solve(gridbatch_solver *solver, const char *name,
                                       const void *input, size_t size) {
    gb_error *error = &solver->error;
    const gb_problem *problem = NULL;
    error->message[0] = '\0';
    if ((name && !(problem = gb_problem_find(name, NULL, error))) ||
        (!solver->workspace && !(solver->workspace = gb_workspace_new(NULL, error))))
        return GRIDBATCH_ERROR;
    gb_workspace *workspace = solver->workspace;
    if (gb_source_open_memory(&workspace->source, input, size, GB_SOURCE_TEXT, error) &&
        gb_workspace_read(workspace, problem, error) && gb_workspace_solve(workspace, error))
        return GRIDBATCH_OK;
    gb_error_locate(error, "input");
    return error->kind == GB_ERROR_CONTENT ? GRIDBATCH_INVALID : GRIDBATCH_ERROR;
}

gridbatch_status gridbatch_solve(gridbatch_solver *solver, const char *problem, const void *input,
                                 size_t input_size, const char **answer, size_t *answer_size) {
    *answer = NULL;
    *answer_size = 0;
    gridbatch_status status = read_and_solve(solver, problem, input, input_size);
    if (status != GRIDBATCH_OK)
        return status;
    gb_sink *sink = &solver->workspace->sink;
    gb_buffer_clear(&solver->answer);
    if (!gb_sink_open_memory(sink, &solver->answer, GB_PLAIN, &solver->error) ||
        !gb_sink_pour(sink, gb_workspace_answer(solver->workspace), &solver->error))
        return GRIDBATCH_ERROR;
    *answer = solver->answer.data;
    *answer_size = solver->answer.size;
    return GRIDBATCH_OK;
}

gridbatch_status gridbatch_check(gridbatch_solver *solver, const char *problem, const void *input,
                                 size_t input_size, const void *answer, size_t answer_size) {
    gridbatch_status status = read_and_solve(solver, problem, input, input_size);
    if (status != GRIDBATCH_OK)
        return status;
    gb_workspace *workspace = solver->workspace;
    gb_error *error = &solver->error;
    gb_verdict verdict;
    bool judged =
        gb_source_open_memory(&workspace->source, answer, answer_size, GB_SOURCE_TEXT, error) &&
        gb_workspace_judge(workspace, GB_ROLE_OUTPUT, &verdict, error);
    if (judged && verdict.right)
        return GRIDBATCH_OK;
    if (judged) {
        *error = verdict.reason;
        free(verdict.diff);
    }
    gb_error_locate(error, "answer");
    return judged ? GRIDBATCH_WRONG : GRIDBATCH_ERROR;
}

const char *gridbatch_solver_message(const gridbatch_solver *solver) {
    return solver->error.message;
}
