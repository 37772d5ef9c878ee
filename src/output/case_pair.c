#include "output/case_pair.h"

#include "io/temporary.h"
#include "output/gate.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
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
static bool write_both(const gb_case_pair *pair, const char *input, const char *answer,
                       const gb_file_options *options, gb_error *error) {
    if (!gb_write_file(pair->sink, answer, options, pair->answer, error))
        return false;
    if (gb_write_file(pair->sink, input, options, pair->input, error))
        return true;
    unlink(answer);
    return false;
}

/* Renames that can be taken back. */
typedef struct moves {
    struct {
        const char *from, *to;
    } done[6];
    size_t count;
} moves;

static bool move(moves *log, const char *from, const char *to, const char *label, gb_error *error) {
    if (rename(from, to) != 0)
        return gb_fail_errno(error, errno, "%s: cannot replace", label);
    log->done[log->count].from = from;
    log->done[log->count++].to = to;
    return true;
}

/* `aside` is no temporary name, so if the process is killed now, no sweep removes the file. */
static bool move_aside(moves *log, const char *path, char aside[PATH_MAX], gb_error *error) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    size_t base = gb_layout_of(path).base;
    if (S_ISDIR(status.st_mode) || snprintf(aside, PATH_MAX, "%.*s.gridbatch-old-%s", (int)base,
                                            path, path + base) >= PATH_MAX)
        return gb_fail_errno(error, S_ISDIR(status.st_mode) ? EISDIR : ENAMETOOLONG,
                             "%s: cannot replace", path);
    return gb_gate_allows(&(gb_gate){0}, &(gb_target){.path = path, .purpose = GB_FOR_PAIR},
                          error) &&
           move(log, path, aside, path, error);
}

/* `old[1]` is the pair in the other compression, which would give one name two inputs. */
static bool swap_in(const pair_paths *waiting, const pair_paths old[2], gb_error *error) {
    pair_paths aside[2];
    moves log = {0};
    bool fine = true;
    for (size_t i = 0; fine && i < 2; i++)
        fine = move_aside(&log, old[i].input, aside[i].input, error) &&
               move_aside(&log, old[i].answer, aside[i].answer, error);
    size_t set_aside = log.count;
    fine = fine && move(&log, waiting->answer, old->answer, old->answer, error) &&
           move(&log, waiting->input, old->input, old->input, error);
    for (size_t i = 0; fine && i < set_aside; i++)
        unlink(log.done[i].to);
    while (!fine && log.count--)
        rename(log.done[log.count].to, log.done[log.count].from);
    return fine;
}

static bool replace_both(const gb_case_pair *pair, const pair_paths old[2],
                         const gb_file_options *options, gb_error *error) {
    pair_paths waiting;
    if (!gb_temporary_name(old->input, "input", waiting.input) ||
        !gb_temporary_name(old->answer, "answer", waiting.answer))
        return gb_fail_errno(error, ENAMETOOLONG, "%s", old->answer);
    if (!write_both(pair, waiting.input, waiting.answer, options, error))
        return gb_fail_in(error, old->input);
    if (swap_in(&waiting, old, error))
        return true;
    unlink(waiting.input);
    unlink(waiting.answer);
    return false;
}

bool gb_case_pair_write(const gb_case_pair *pair, const char *stem, bool gzip, bool replace,
                        gb_error *error) {
    gb_file_options options = {.compression = gzip ? GB_GZIP_REPEATABLE : GB_PLAIN, .flush = true};
    pair_paths paths[2];
    if (!name_pair(&paths[0], stem, gzip, error) || !name_pair(&paths[1], stem, !gzip, error))
        return false;
    return replace ? replace_both(pair, paths, &options, error)
                   : write_both(pair, paths->input, paths->answer, &options, error);
}
