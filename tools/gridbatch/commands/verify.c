#include "batch/solve_job.h"
#include "session.h"
#include "terminal/print.h"

#include <errno.h>
#include <sys/stat.h>

static bool check_outputs(const char *path, gb_error *error) {
    struct stat status;
    if (!path)
        return true;
    int failure = stat(path, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
    return !failure || gb_fail_errno(error, failure, "--outputs %s", path);
}

int cli_verify(const cli_arguments *arguments) {
    cli_session session;
    gb_error error;
    int status;
    if (cli_session_open(&session, arguments, true, &error) &&
        check_outputs(arguments->outputs, &error)) {
        gb_solve_plan plan = {.set = session.set,
                              .problem = session.problem,
                              .verify = true,
                              .outputs = arguments->outputs};
        status = cli_session_run(&session, gb_solve_job(&plan));
    } else {
        status = cli_trouble(&error);
    }
    cli_session_close(&session);
    return status;
}
