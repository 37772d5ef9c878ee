#include "judge/own_checker.h"

#include "problems/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct checker {
    gb_workspace *workspace;
    int fd; /* of the file being read, if it was opened here; else -1 */
    gb_error *reason;
} checker;

static void close_file(checker *self) {
    if (self->fd >= 0)
        close(self->fd);
    self->fd = -1;
}

static bool open_file(checker *self, const char *path) {
    close_file(self);
    bool is_stdin = strcmp(path, "-") == 0;
    if (!is_stdin && (self->fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC)) < 0)
        return gb_fail_errno(self->reason, errno, "cannot open");
    return gb_source_open_fd(&self->workspace->source, is_stdin ? STDIN_FILENO : self->fd,
                             GB_SOURCE_TEXT, self->reason);
}

static bool blame_jury(checker *self, const char *what, const char *path) {
    gb_error cause = *self->reason;
    gb_error_locate(&cause, path);
    return gb_fail(self->reason, cause.kind, "%s: %s", what, cause.message);
}

static bool solve_input(checker *self, const gb_check_request *request) {
    return (open_file(self, request->input) &&
            gb_workspace_read(self->workspace, request->problem, self->reason) &&
            gb_workspace_solve(self->workspace, self->reason)) ||
           blame_jury(self, "the input cannot be solved", request->input);
}

/* Where an answer starts with a line that says "possible", -1 is a well-formed way to deny it. */
static bool says_impossible(const gb_workspace *workspace) {
    const gb_source *text = &workspace->source;
    size_t size = gb_source_available(text);
    return workspace->grid.format->answer_header && size >= 2 && memcmp(text->next, "-1", 2) == 0 &&
           (size == 2 || strchr(" \r\n", text->next[2]));
}

static gb_ruling judge_file(checker *self, const char *path) {
    gb_verdict verdict;
    bool opened = open_file(self, path);
    bool denies = opened && says_impossible(self->workspace);
    if (!opened || !gb_workspace_judge(self->workspace, GB_ROLE_OUTPUT, &verdict, self->reason))
        return self->reason->kind == GB_ERROR_CONTENT ? GB_RULING_MALFORMED : GB_RULING_FAILED;
    free(verdict.diff);
    if (verdict.right)
        return GB_RULING_ACCEPTED;
    *self->reason = verdict.reason;
    return verdict.malformed && !denies ? GB_RULING_MALFORMED : GB_RULING_WRONG;
}

static gb_ruling judge_output(checker *self, const char *path) {
    bool is_stdin = strcmp(path, "-") == 0;
    gb_ruling ruling = judge_file(self, path);
    /* A program that was to write a file, and did not. */
    if (ruling == GB_RULING_FAILED && !is_stdin && access(path, F_OK) != 0 && errno == ENOENT)
        ruling = GB_RULING_MALFORMED;
    if (ruling == GB_RULING_ACCEPTED)
        gb_error_set(self->reason, GB_ERROR_CONTENT, 0, 0, "a right answer to this case of %s",
                     self->workspace->grid.format->name);
    else
        gb_error_locate(self->reason, is_stdin ? "standard input" : path);
    return ruling;
}

gb_ruling gb_check_output(const gb_check_request *request, gb_error *reason) {
    checker self = {gb_workspace_new(NULL, reason), -1, reason};
    bool jury_is_sound =
        self.workspace && solve_input(&self, request) &&
        (!request->answer || judge_file(&self, request->answer) == GB_RULING_ACCEPTED ||
         blame_jury(&self, "the jury's answer is at fault", request->answer));
    gb_ruling ruling = jury_is_sound ? judge_output(&self, request->output) : GB_RULING_FAILED;
    close_file(&self);
    gb_workspace_free(self.workspace);
    return ruling;
}
