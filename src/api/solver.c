#include "gridbatch/gridbatch.h"
#include "problem/builtin/table.h"
#include "problem/plugin/definition.h"
#include "problem/worker.h"

#include <stdlib.h>
#include <string.h>

struct gridbatch_solver {
    gb_worker *worker;      /* made on first use, so that its errors have a message */
    gb_problem own_problem; /* has no type unless one was set */
    gb_plugin own;
    const void *definition; /* of the worker's problem */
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

static void drop_worker(gridbatch_solver *solver) {
    gb_worker_free(solver->worker);
    solver->worker = NULL;
}

gridbatch_status gridbatch_solver_set_own_problem(gridbatch_solver *solver,
                                                  const gridbatch_problem *problem) {
    solver->error.message[0] = '\0';
    drop_worker(solver);
    if (!problem)
        solver->own_problem.type = NULL;
    return !problem || gb_define_plugin(problem, &solver->own, &solver->own_problem, &solver->error)
               ? GRIDBATCH_OK
               : GRIDBATCH_ERROR;
}

static bool choose_problem(gridbatch_solver *solver, const char *name) {
    gb_problem problem = solver->own_problem;
    bool is_own = problem.type && (!name || strcmp(name, problem.name) == 0);
    if (!is_own && !gb_problem_named(name, &problem, &solver->error))
        return false;
    if (problem.definition != solver->definition)
        drop_worker(solver);
    solver->definition = problem.definition;
    return solver->worker || (solver->worker = gb_worker_new(&problem, NULL, &solver->error));
}

static gridbatch_status read_and_solve(gridbatch_solver *solver, const char *name,
                                       const void *input, size_t size) {
    gb_error *error = &solver->error;
    error->message[0] = '\0';
    if (!choose_problem(solver, name))
        return GRIDBATCH_ERROR;
    if (gb_source_open_memory(solver->worker->sources, input, size,
                              gb_input_mode(solver->worker->instance), error) &&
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
    if (!gb_worker_spell(solver->worker, gb_answer_content(solver->worker->instance),
                         &solver->answer, &solver->error))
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
