#include "judge/own_checker.h"

#include "problem/worker.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool blame_jury(gb_error *reason, const char *what, const char *path) {
    gb_error_locate(reason, path);
    return gb_fail(reason, reason->kind, "%s: %s", what, reason->message);
}

static gb_ruling judge_file(gb_worker *worker, const char *path, gb_role role, gb_error *reason) {
    gb_verdict verdict;
    if (!gb_source_open_any(worker->sources, path, GB_SOURCE_TEXT, reason) ||
        !gb_worker_judge(worker, role, &verdict, reason))
        return reason->kind == GB_ERROR_CONTENT ? GB_RULING_MALFORMED : GB_RULING_FAILED;
    free(verdict.diff);
    if (verdict.right)
        return GB_RULING_ACCEPTED;
    *reason = verdict.reason;
    return verdict.malformed ? GB_RULING_MALFORMED : GB_RULING_WRONG;
}

static gb_ruling judge_output(gb_worker *worker, const char *path, gb_error *reason) {
    bool is_stdin = strcmp(path, "-") == 0;
    gb_ruling ruling = judge_file(worker, path, GB_ROLE_OUTPUT, reason);
    /* A program that was to write a file, and did not. */
    if (ruling == GB_RULING_FAILED && !is_stdin && access(path, F_OK) != 0 && errno == ENOENT)
        ruling = GB_RULING_MALFORMED;
    if (ruling == GB_RULING_ACCEPTED)
        gb_error_set(reason, GB_ERROR_CONTENT, 0, 0, "a right answer to this case of %s",
                     worker->instance->problem);
    else
        gb_error_locate(reason, is_stdin ? "standard input" : path);
    return ruling;
}

gb_ruling gb_check_output(const gb_check_request *request, gb_error *reason) {
    gb_worker *worker = gb_worker_new(&request->problem, NULL, reason);
    /* A user's solver may be worse than the jury's answer, which must show. */
    gb_role role = worker && request->problem.identify && worker->instance->many_answers
                       ? GB_ROLE_EXPECTED
                       : GB_ROLE_OUTPUT;
    bool jury_is_sound = worker &&
                         ((gb_source_open_any(worker->sources, request->input,
                                              gb_input_mode(worker->instance), reason) &&
                           gb_worker_read_and_solve(worker, reason)) ||
                          blame_jury(reason, "the input cannot be solved", request->input)) &&
                         (!request->answer ||
                          judge_file(worker, request->answer, role, reason) == GB_RULING_ACCEPTED ||
                          blame_jury(reason, "the jury's answer is at fault", request->answer));
    gb_ruling ruling =
        jury_is_sound ? judge_output(worker, request->output, reason) : GB_RULING_FAILED;
    gb_worker_free(worker);
    return ruling;
}
