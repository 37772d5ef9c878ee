#include "case/worker.h"
#include "gridbatch/gridbatch.h"
#include "problems/table.h"

#include <stdlib.h>

struct gridbatch_solver {
    gb_worker *worker; /* made on first use, so that its errors have a message */
    gb_buffer answer;
    gb_error error;
};

gridbatch_solver *gridbatch_solver_new(void) {
    return calloc(1, sizeof(gridbatch_solver));
}

void gridbatch_solver_free(gridbatch_solver *solver) {
    if (!solver)
        return;
    gb_worker_free(solver->worker);
    gb_buffer_free(&solver->answer);
    free(solver);
}

static gridbatch_status read_and_solve(gridbatch_solver *solver, const char *name,
                                       const void *input, size_t size) {
    gb_error *error = &solver->error;
    gb_problem problem;
    error->message[0] = '\0';
    if (!gb_problem_named(name, &problem, error) ||
        (!solver->worker && !(solver->worker = gb_worker_new(&problem, NULL, error))))
        return GRIDBATCH_ERROR;
    gb_planes_of(solver->worker->instance)->forced = problem.definition;
    if (gb_source_open_memory(solver->worker->sources, input, size, GB_SOURCE_TEXT, error) &&
        gb_worker_read_and_solve(solver->worker, error))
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
    if (!gb_worker_spell_answer(solver->worker, &solver->answer, &solver->error))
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
    gb_error *error = &solver->error;
    gb_verdict verdict;
    bool judged = gb_source_open_memory(solver->worker->sources, answer, answer_size,
                                        GB_SOURCE_TEXT, error) &&
                  gb_worker_judge(solver->worker, GB_ROLE_OUTPUT, &verdict, error);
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
