/* Preloaded to make one file operation of the command go wrong. The environment says which.
 *
 * FAULT_CALL  an fnmatch pattern for "CALL PATH", such as "rename *.out"
 * FAULT_SKIP  how many matching calls to let pass first
 * FAULT_DO    "error N": fail with that errno, from then on
 *             "signal N": raise that signal before the call, once
 *             "shrink": cut the file to half its size before the call, once
 * FAULT_LOG   a file that gets a line "CALL PATH" for every call */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The C library's function of that name. */
#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

static void log_call(const char *line) {
    const char *log = getenv("FAULT_LOG");
    int fd = log ? open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    if (fd >= 0) {
        dprintf(fd, "%s\n", line);
        REAL(close)(fd);
    }
}

static bool fails(const char *call, const char *path) {
    static long matches;
    char line[PATH_MAX + 16];
    snprintf(line, sizeof line, "%s %s", call, path);
    log_call(line);
    const char *pattern = getenv("FAULT_CALL"), *skip = getenv("FAULT_SKIP");
    const char *action = getenv("FAULT_DO");
    if (!pattern || !skip || !action || fnmatch(pattern, line, 0) != 0)
        return false;
    long turn = __atomic_fetch_add(&matches, 1, __ATOMIC_RELAXED) - strtol(skip, NULL, 10);
    int number = (int)strtol(action + strcspn(action, " "), NULL, 10);
    struct stat status;
    if (turn == 0 && strstr(action, "signal"))
        raise(number);
    if (turn == 0 && strstr(action, "shrink") && stat(path, &status) == 0 &&
        truncate(path, status.st_size / 2) != 0)
        abort();
    if (turn < 0 || !strstr(action, "error"))
        return false;
    errno = number;
    return true;
}

static bool fails_on(const char *call, int fd) {
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, path, sizeof path - 1) > 0 && fails(call, path);
}

/* The C library's headers give the parameters reserved names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
ssize_t read(int fd, void *bytes, size_t size) {
    return fails_on("read", fd) ? -1 : REAL(read)(fd, bytes, size);
}

ssize_t write(int fd, const void *bytes, size_t size) {
    return fails_on("write", fd) ? -1 : REAL(write)(fd, bytes, size);
}

int fsync(int fd) {
    return fails_on("fsync", fd) ? -1 : REAL(fsync)(fd);
}

int close(int fd) {
    bool failed = fails_on("close", fd);
    return REAL(close)(fd) != 0 || failed ? -1 : 0;
}

int rename(const char *from, const char *to) {
    return fails("rename", to) ? -1 : REAL(rename)(from, to);
}

int unlink(const char *path) {
    return fails("unlink", path) ? -1 : REAL(unlink)(path);
}

/* With 64-bit offsets, this is the name that lstat goes by. */
int lstat64(const char *path, struct stat64 *status) {
    return fails("lstat", path) ? -1 : REAL(lstat64)(path, status);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
