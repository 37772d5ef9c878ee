#include "base/directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool gb_sync_parent_directory(const char *path, gb_error *error) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    int fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = (fd >= 0 && (fsync(fd) == 0 || errno == EINVAL)) ||
                  gb_fail_errno(error, errno, "cannot flush its directory");
    if (fd >= 0)
        close(fd);
    return synced;
}

bool gb_make_parent_directory(const char *path, bool sync, gb_error *error) {
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return true;
    char *parent = strndup(path, (size_t)(slash - path));
    bool made = parent ? gb_make_directory(parent, sync, error) : gb_fail_memory(error);
    free(parent);
    return made;
}

bool gb_make_directory(const char *path, bool sync, gb_error *error) {
    int failure = mkdir(path, 0777) == 0 ? 0 : errno;
    if (failure == ENOENT) {
        if (!gb_make_parent_directory(path, sync, error))
            return false;
        failure = mkdir(path, 0777) == 0 ? 0 : errno;
    }
    if (!failure)
        return !sync || gb_sync_parent_directory(path, error) || gb_fail_in(error, path);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return true;
    return gb_fail_errno(error, failure == EEXIST ? ENOTDIR : failure,
                         "%s: cannot make the directory", path);
}

char *gb_make_scratch_directory(gb_error *error) {
    const char *asked = getenv("TMPDIR");
    if (!asked || !*asked)
        asked = "/tmp";
    char *root = realpath(asked, NULL), *path = NULL;
    if (root && asprintf(&path, "%s/gridbatch-XXXXXX", root) < 0)
        path = NULL;
    if (!path || !mkdtemp(path)) {
        gb_error_set_errno(error, errno, "%s: cannot make a scratch directory", asked);
        free(path);
        path = NULL;
    }
    free(root);
    return path;
}

static void remove_entry(int parent, const char *name, dev_t device) {
    struct stat status;
    if (unlinkat(parent, name, 0) == 0 ||
        fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode) ||
        status.st_dev != device)
        return;
    /* A judged program may have left it unreadable. */
    if ((status.st_mode & S_IRWXU) != S_IRWXU)
        fchmodat(parent, name, S_IRWXU, 0);
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *directory = fd < 0 ? NULL : fdopendir(fd);
    if (directory) {
        for (const struct dirent *entry; (entry = readdir(directory));)
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                remove_entry(fd, entry->d_name, device);
        closedir(directory);
    } else if (fd >= 0) {
        close(fd);
    }
    unlinkat(parent, name, AT_REMOVEDIR);
}

void gb_remove_tree(const char *path) {
    struct stat status;
    if (lstat(path, &status) == 0)
        remove_entry(AT_FDCWD, path, status.st_dev);
}
