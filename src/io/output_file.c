#include "io/output_file.h"

#include "base/directory.h"
#include "base/numbers.h"
#include "io/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <unistd.h>

/* Returns the descriptor of a new file beside `path`, or -1. */
static int create_temporary(const char *path, const gb_file_options *options,
                            char temporary[PATH_MAX], gb_error *error) {
    /* O_EXCL settles a tie between threads, processes or machines that read the same time. */
    bool made_directory = false;
    for (int tries = 0; tries < 1000; tries++) {
        if (!gb_temporary_name(path, options->owner, temporary)) {
            errno = ENAMETOOLONG;
            break;
        }
        int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd >= 0)
            return fd;
        if (errno == ENOENT && !made_directory) {
            if (!gb_make_parent_directory(path, options->sync, error))
                return -1;
            made_directory = true;
        } else if (errno != EEXIST && errno != EINTR) {
            break;
        }
    }
    gb_error_set_errno(error, errno, "cannot create");
    return -1;
}

/* Returns 0, or -1 with errno set. */
static int rename_if_absent(const char *temporary, const char *path) {
    int status = renameat2(AT_FDCWD, temporary, AT_FDCWD, path, RENAME_NOREPLACE);
    if (status == 0 || (errno != EINVAL && errno != ENOSYS))
        return status;
    /* NFS lacks that flag, but has links. Some file systems have neither. */
    if (link(temporary, path) == 0)
        return unlink(temporary);
    struct stat existing;
    if (lstat(path, &existing) != 0)
        return rename(temporary, path);
    errno = EEXIST;
    return -1;
}

static bool write_and_rename(gb_sink *sink, const char *path, const gb_file_options *options,
                             gb_content content, gb_error *error) {
    char temporary[PATH_MAX];
    int fd = create_temporary(path, options, temporary, error);
    if (fd < 0)
        return false;
    struct stat old;
    if (options->permissions && stat(options->permissions, &old) == 0) {
        /* Only root may give a file away, but others may keep its group. */
        int refused = fchown(fd, old.st_uid, old.st_gid) && fchown(fd, (uid_t)-1, old.st_gid);
        (void)refused;
        fchmod(fd, old.st_mode & 0777);
    }

    bool fine = gb_sink_open_new_file(sink, fd, options->compression, error) &&
                gb_write_content(sink, content, error);

    if (fine && (options->flush || options->sync) && fsync(fd) != 0)
        fine = gb_fail_errno(error, errno, "cannot flush");
    /* Network file systems report a full disk only now. */
    if (close(fd) != 0 && fine)
        fine = gb_fail_errno(error, errno, "cannot write");
    if (fine && (options->replace ? rename : rename_if_absent)(temporary, path) != 0)
        fine = gb_fail_errno(error, errno, "cannot write");
    if (!fine)
        unlink(temporary);
    return fine && (!options->sync || gb_sync_parent_directory(path, error));
}

/* Replacing a file frees its blocks, and makes ext4 write the new one out at once. A file with
 * further names, as in a backup made of hard links, is replaced, so that those keep their date. */
bool gb_file_holds(gb_sink *sink, const char *path, const gb_file_options *options,
                   gb_content content, bool touch) {
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat old;
    gb_error unused;
    bool kept = fstat(fd, &old) == 0 && S_ISREG(old.st_mode) && (old.st_nlink == 1 || !touch) &&
                gb_sink_open_comparison(sink, fd, options->compression, &unused) &&
                gb_write_content(sink, content, &unused) &&
                sink->stored_bytes == (uint64_t)old.st_size &&
                (!touch || futimens(fd, NULL) == 0) &&
                (!options->sync || (fsync(fd) == 0 && gb_sync_parent_directory(path, &unused)));
    close(fd);
    return kept;
}

bool gb_write_file(gb_sink *sink, const char *path, const gb_file_options *options,
                   gb_content content, gb_error *error) {
    gb_sink own = {0};
    bool written = write_and_rename(sink ? sink : &own, path, options, content, error);
    gb_sink_free(&own);
    return written || gb_fail_in(error, path);
}

bool gb_try_to_create(const char *path, const gb_file_options *options, gb_error *error) {
    char temporary[PATH_MAX];
    struct stat status;
    if (lstat(path, &status) != 0 && errno != ENOENT)
        return gb_fail_errno(error, errno, "%s: cannot create", path);
    int fd = create_temporary(path, options, temporary, error);
    if (fd < 0)
        return gb_fail_in(error, path);
    close(fd);
    unlink(temporary);
    return true;
}

/* /dev/stdout leads to /proc/self/fd/1, and that to whatever the shell opened, such as a log. */
static int descriptor_named(const char *link) {
    char copy[PATH_MAX], folder[PATH_MAX], own[PATH_MAX];
    const char *slash = strrchr(link, '/');
    uint64_t number;
    snprintf(copy, sizeof copy, "%s", link);
    return slash && gb_parse_number(slash + 1, &number) && realpath(dirname(copy), folder) &&
                   realpath("/proc/self/fd", own) && strcmp(folder, own) == 0
               ? (int)number
               : -1;
}

/* All commands of a CI step share this file, and each adds its part. */
static bool is_step_summary(const struct stat *status) {
    const char *path = getenv("GITHUB_STEP_SUMMARY");
    struct stat summary;
    return path && stat(path, &summary) == 0 && summary.st_dev == status->st_dev &&
           summary.st_ino == status->st_ino;
}

bool gb_find_place(const char *path, gb_place *place, gb_error *error) {
    enum {
        MOST_LINKS = 40 /* as Linux */
    };
    *place = (gb_place){.fd = strcmp(path, "-") == 0 ? STDOUT_FILENO : -1};
    const char *next = place->fd < 0 ? path : "standard output";
    char target[PATH_MAX];
    for (size_t links = 0, kept = 0; links < MOST_LINKS; links++) {
        if (kept + strlen(next) >= PATH_MAX)
            return gb_fail_errno(error, ENAMETOOLONG, "%s", path);
        memcpy(place->path + kept, next, strlen(next) + 1);
        ssize_t size = place->fd < 0 ? readlink(place->path, target, sizeof target - 1) : -1;
        if (size < 0 || (place->fd = descriptor_named(place->path)) >= 0) {
            struct stat status;
            place->is_stream =
                place->fd >= 0 || (stat(place->path, &status) == 0 && !S_ISDIR(status.st_mode) &&
                                   (!S_ISREG(status.st_mode) || is_step_summary(&status)));
            return true;
        }
        target[size] = '\0';
        const char *slash = strrchr(place->path, '/');
        kept = slash && target[0] != '/' ? (size_t)(slash - place->path) + 1 : 0;
        next = target;
    }
    return gb_fail_errno(error, ELOOP, "%s", path);
}

bool gb_write_stream(const gb_place *place, gb_content content, gb_error *error) {
    gb_sink sink = {0};
    int fd =
        place->fd >= 0 ? place->fd : open(place->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    bool fine = fd >= 0 ? gb_sink_open_fd(&sink, fd, GB_PLAIN, error) &&
                              gb_write_content(&sink, content, error)
                        : gb_fail_errno(error, errno, "cannot open");
    if (fd >= 0 && place->fd < 0)
        close(fd);
    gb_sink_free(&sink);
    return fine || gb_fail_in(error, place->path);
}
