#include "judge/build.h"
#include "judge/program_jobs.h"
#include "session.h"
#include "solutions.h"
#include "terminal/print.h"

static bool make_answers(cli_session *session, gb_programs *solution, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_program_plan plan = {.set = session->set,
                            .problem = session->problem,
                            .solutions = solution,
                            .limits =
                                cli_limits(arguments, session->problem ? session->statement : NULL),
                            .update = arguments->update,
                            .verify = arguments->verify,
                            .force = arguments->force};
    uint64_t program_id = 0;
    if (!gb_programs_build(solution, &plan.limits, 1, session->loop.cancel, error) ||
        !gb_program_identify(solution->items, &program_id, error) ||
        !cli_session_enter_destination(session, program_id, error))
        return false;
    session->run.checks.comparison = !plan.verify ? NULL : plan.problem ? "problem" : "lines";
    session->run.checks.programs = gb_programs_digest(solution);
    plan.destination = session->destination;
    return gb_run_programs(&plan, &session->loop, &session->run, error);
}

int cli_run_solution(const cli_arguments *arguments) {
    gb_programs solution = {0};
    cli_session session;
    gb_error error;
    bool made = cli_session_open(&session, arguments, arguments->verify, &error) &&
                cli_find_solution(arguments, &solution, &error) &&
                make_answers(&session, &solution, &error);
    int status = made ? cli_session_finish(&session, true) : cli_trouble(&error);
    cli_session_close(&session);
    gb_programs_free(&solution);
    return status;
}
