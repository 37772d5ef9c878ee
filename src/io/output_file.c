#include "io/output_file.h"

#include "base/clock.h"
#include "base/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The length of a path's directory, with its last slash. */
static int directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Returns the descriptor of a new file beside `path`, or -1. */
static int create_temporary(const char *path, const gb_file_options *options,
                            char temporary[PATH_MAX], gb_error *error) {
    /* O_EXCL settles a tie between threads, processes or machines that read the same time. */
    bool made_directory = false;
    for (int tries = 0; tries < 1000; tries++) {
        if (snprintf(temporary, PATH_MAX, "%.*s" GB_TEMPORARY_PREFIX "%s.%" PRIx64,
                     directory_length(path), path, options->owner ? options->owner : "file",
                     gb_now_ns()) >= PATH_MAX) {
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

static bool pour_into(int fd, gb_sink *sink, gb_compression compression, gb_content content,
                      gb_error *error) {
    return gb_sink_open_fd(sink, fd, compression, error) && gb_sink_pour(sink, content, error);
}

static bool write_and_rename(gb_sink *sink, const char *path, const gb_file_options *options,
                             gb_content content, gb_error *error) {
    char temporary[PATH_MAX];
    int fd = create_temporary(path, options, temporary, error);
    if (fd < 0)
        return false;
    struct stat old;
    if (options->in_place && stat(path, &old) == 0)
        fchmod(fd, old.st_mode & 0777);

    bool fine = pour_into(fd, sink, options->compression, content, error);
    if (fine && options->sync && fsync(fd) != 0)
        fine = gb_fail_errno(error, errno, "cannot flush");
    /* Network file systems report a full disk only now. */
    if (close(fd) != 0 && fine)
        fine = gb_fail_errno(error, errno, "cannot write");
    if (fine && (options->keep_existing ? rename_if_absent : rename)(temporary, path) != 0)
        fine = gb_fail_errno(error, errno, "cannot write");
    if (!fine)
        unlink(temporary);
    return fine && (!options->sync || gb_sync_parent_directory(path, error));
}

bool gb_write_file(gb_sink *sink, const char *path, const gb_file_options *options,
                   gb_content content, gb_error *error) {
    char target[PATH_MAX];
    bool resolved = options->in_place && realpath(path, target);
    if (options->in_place && !resolved && errno == ENOMEM)
        return gb_fail_memory(error);
    return write_and_rename(sink, resolved ? target : path, options, content, error) ||
           gb_fail_in(error, path);
}

static bool write_through(gb_sink *sink, const char *path, gb_content content, gb_error *error) {
    int fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    bool fine = fd >= 0 ? pour_into(fd, sink, GB_PLAIN, content, error)
                        : gb_fail_errno(error, errno, "cannot open");
    if (fd >= 0)
        close(fd);
    return fine || gb_fail_in(error, path);
}

bool gb_write_named_file(const char *path, bool sync, gb_content content, gb_error *error) {
    gb_sink sink = {0};
    struct stat status;
    bool fine;
    if (strcmp(path, "-") == 0)
        fine = pour_into(STDOUT_FILENO, &sink, GB_PLAIN, content, error) ||
               gb_fail_in(error, "standard output");
    else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        fine = write_through(&sink, path, content, error);
    else
        fine = gb_write_file(&sink, path, &(gb_file_options){.sync = sync, .in_place = true},
                             content, error);
    gb_sink_free(&sink);
    return fine;
}
