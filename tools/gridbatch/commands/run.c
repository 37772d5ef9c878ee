#include "batch/solve_job.h"
#include "batch/update_check.h"
#include "session.h"
#include "terminal/print.h"

int cli_run(const cli_arguments *arguments) {
    gb_error error;
    if (!cli_forbid_with(arguments, "update", "output verify gzip resume repeat", &error) ||
        !cli_forbid_with(arguments, "resume", "repeat", &error) ||
        !cli_forbid_without(arguments, "solution", "time-limit memory-limit output-limit", &error))
        return cli_trouble(&error);
    if (arguments->solutions.count)
        return cli_run_solution(arguments);

    cli_session session;
    int status;
    if (cli_session_open(&session, arguments, arguments->verify, &error) &&
        cli_session_enter_destination(&session, gb_own_program_id(), &error) &&
        (!arguments->update || arguments->problem || arguments->force ||
         gb_check_update_fits(&session.gate, session.loop.cancel, &error))) {
        gb_solve_plan plan = {.set = session.set,
                              .problem = session.problem,
                              .destination = session.destination,
                              .update = arguments->update,
                              .verify = arguments->verify};
        status = cli_session_run(&session, gb_solve_job(&plan));
    } else {
        status = cli_trouble(&error);
    }
    cli_session_close(&session);
    return status;
}
