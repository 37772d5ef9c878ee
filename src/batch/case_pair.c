#include "batch/case_pair.h"

#include "io/output_file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct pair_paths {
    char input[PATH_MAX], answer[PATH_MAX];
} pair_paths;

static bool name_pair(pair_paths *paths, const char *stem, bool gzip, gb_error *error) {
    const char *ending = gzip ? ".gz" : "";
    if (snprintf(paths->input, PATH_MAX, "%s.in%s", stem, ending) >= PATH_MAX ||
        snprintf(paths->answer, PATH_MAX, "%s.ans%s", stem, ending) >= PATH_MAX)
        return gb_fail_errno(error, ENAMETOOLONG, "%s", stem);
    return true;
}

static bool is_free(const char *path, gb_error *error) {
    struct stat status;
    return lstat(path, &status) != 0 ||
           gb_fail(error, GB_ERROR_USAGE, "%s: already exists; --force replaces it", path);
}

bool gb_case_pair_is_free(const char *stem, gb_error *error) {
    pair_paths paths;
    for (int gzip = 0; gzip < 2; gzip++)
        if (!name_pair(&paths, stem, gzip, error) || !is_free(paths.input, error) ||
            !is_free(paths.answer, error))
            return false;
    return true;
}

/* The input comes second, because it is what makes a case. */
static bool write_both(gb_workspace *workspace, const char *input, const char *answer,
                       const gb_file_options *options, gb_error *error) {
    if (!gb_write_file(&workspace->sink, answer, options, gb_workspace_answer(workspace), error))
        return false;
    if (gb_write_file(&workspace->sink, input, options, gb_workspace_input(workspace), error))
        return true;
    unlink(answer);
    return false;
}

/* The new answer waits under a hidden name until its input is in place. */
static bool replace_both(gb_workspace *workspace, const pair_paths *paths,
                         const gb_file_options *options, gb_error *error) {
    const char *slash = strrchr(paths->answer, '/');
    const char *name = slash ? slash + 1 : paths->answer;
    char waiting[PATH_MAX];
    if (snprintf(waiting, PATH_MAX, "%.*s" GB_TEMPORARY_PREFIX "pair.%ld-%s",
                 (int)(name - paths->answer), paths->answer, (long)getpid(), name) >= PATH_MAX)
        return gb_fail_errno(error, ENAMETOOLONG, "%s", paths->answer);
    if (!write_both(workspace, paths->input, waiting, options, error))
        return false;
    if (rename(waiting, paths->answer) == 0)
        return true;
    gb_error_set_errno(error, errno, "%s: cannot replace", paths->answer);
    unlink(waiting);
    unlink(paths->input);
    return false;
}

static bool remove_if_there(const char *path, gb_error *error) {
    return unlink(path) == 0 || errno == ENOENT ||
           gb_fail_errno(error, errno, "%s: cannot remove", path);
}

bool gb_case_pair_write(gb_workspace *workspace, const char *stem, bool gzip, bool replace,
                        gb_error *error) {
    gb_file_options options = {.compression = gzip ? GB_GZIP_REPEATABLE : GB_PLAIN,
                               .keep_existing = !replace};
    pair_paths paths;
    if (!name_pair(&paths, stem, gzip, error))
        return false;
    if (!replace)
        return write_both(workspace, paths.input, paths.answer, &options, error);
    /* A pair in the other compression would give one name two inputs. */
    return replace_both(workspace, &paths, &options, error) &&
           name_pair(&paths, stem, !gzip, error) && remove_if_there(paths.input, error) &&
           remove_if_there(paths.answer, error);
}
