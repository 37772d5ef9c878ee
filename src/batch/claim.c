#include "batch/claim.h"

#include "base/text.h"
#include "batch/journal.h"
#include "io/output_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOCK_NAME ".gridbatch-lock"

static struct flock byte_of(gb_shard shard) {
    off_t byte = (off_t)((uint64_t)shard.count * ((uint64_t)shard.count - 1) / 2 + shard.index);
    /* A length of 0 reaches to infinity. */
    return (struct flock){
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = shard.count ? 1 : 0};
}

/* Sets *supported to false on a file system without locks. */
static bool lock(gb_claim *claim, const char *directory, gb_shard shard, bool *supported,
                 gb_error *error) {
    char *path = gb_sprintf("%s/" LOCK_NAME, directory);
    if (!path)
        return gb_fail_memory(error);
    claim->lock_fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    int failure = errno;
    free(path);
    if (claim->lock_fd < 0)
        return gb_fail_errno(error, failure, "%s: cannot write in the directory", directory);
    struct flock byte = byte_of(shard);
    *supported = fcntl(claim->lock_fd, F_OFD_SETLK, &byte) == 0;
    return *supported || (errno != EAGAIN && errno != EACCES) ||
           gb_fail(error, GB_ERROR_USAGE, "%s: another gridbatch run is writing to this directory",
                   directory);
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Other tools write a report.json too. Ours begins with the same three fields in every format. */
static bool is_own_report(int directory, const char *name) {
    if (strcmp(name, "report.json") != 0 && fnmatch("report-*-of-*.json", name, 0) != 0)
        return false;
    char start[256] = "";
    int fd = openat(directory, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool readable = read(fd, start, sizeof start - 1) > 0;
    close(fd);
    return readable && fnmatch("{*\"format\":*\"version\":*\"command\":*\"run\"*", start, 0) == 0;
}

bool gb_claim_look(gb_claim *claim, const char *path, gb_error *error) {
    DIR *directory = opendir(path);
    if (!directory)
        return gb_fail_errno(error, errno, "%s: cannot list", path);
    claim->empty = true;
    for (const struct dirent *entry;
         (claim->empty || !claim->ours) && (entry = readdir(directory));) {
        const char *name = entry->d_name;
        claim->empty &=
            strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || starts_with(name, ".gridbatch-");
        claim->ours |=
            starts_with(name, GB_JOURNAL_PREFIX) || is_own_report(dirfd(directory), name);
    }
    closedir(directory);
    return true;
}

/* `owner` is the rest of a temporary name. Our own lock does not show as held. */
static bool is_dead(const gb_claim *claim, const char *owner) {
    if (starts_with(owner, "all."))
        return true;
    char *rest;
    gb_shard shard = {.index = (uint32_t)strtoul(owner, &rest, 10)};
    if (!starts_with(rest, "-of-"))
        return false;
    shard.count = (uint32_t)strtoul(rest + strlen("-of-"), NULL, 10);
    struct flock byte = byte_of(shard);
    return fcntl(claim->lock_fd, F_OFD_GETLK, &byte) == 0 && byte.l_type == F_UNLCK;
}

/* A folder with a lock file of its own is another run's output directory. */
static void sweep(const gb_claim *claim, int parent, const char *name, bool is_top) {
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC | (is_top ? 0 : O_NOFOLLOW));
    if (fd < 0)
        return;
    DIR *directory = is_top || faccessat(fd, LOCK_NAME, F_OK, 0) != 0 ? fdopendir(fd) : NULL;
    if (!directory) {
        close(fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (starts_with(entry->d_name, GB_TEMPORARY_PREFIX)) {
            if (is_dead(claim, entry->d_name + strlen(GB_TEMPORARY_PREFIX)))
                unlinkat(fd, entry->d_name, 0);
        } else if (entry->d_name[0] != '.' &&
                   (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN)) {
            sweep(claim, fd, entry->d_name, false);
        }
    }
    closedir(directory);
}

bool gb_claim_take(gb_claim *claim, const char *directory, gb_shard shard, gb_error *error) {
    *claim = (gb_claim){.lock_fd = -1, .share = "all"};
    if (shard.count)
        snprintf(claim->share, sizeof claim->share, "%" PRIu32 "-of-%" PRIu32, shard.index,
                 shard.count);
    bool has_locks = false;
    if (!lock(claim, directory, shard, &has_locks, error) ||
        !gb_claim_look(claim, directory, error))
        return false;
    /* Without locks a live run cannot be told from a dead one, so leftovers stay. */
    if (has_locks && claim->ours)
        sweep(claim, AT_FDCWD, directory, true);
    return true;
}

void gb_claim_release(gb_claim *claim) {
    if (claim->lock_fd >= 0)
        close(claim->lock_fd);
}
