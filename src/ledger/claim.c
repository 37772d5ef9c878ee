#include "ledger/claim.h"

#include "base/text.h"
#include "io/temporary.h"
#include "ledger/journal.h"
#include "output/reports.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct flock byte_of(gb_shard shard) {
    off_t byte = (off_t)((uint64_t)shard.count * ((uint64_t)shard.count - 1) / 2 + shard.index);
    /* A length of 0 reaches to infinity. */
    return (struct flock){
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = shard.count ? 1 : 0};
}

bool gb_claim_lock(gb_claim *claim, const char *directory, gb_error *error) {
    if (claim->lock_fd >= 0)
        return true;
    char *path = gb_sprintf("%s/" GB_LOCK_NAME, directory);
    if (!path)
        return gb_fail_memory(error);
    claim->lock_fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    int failure = errno;
    free(path);
    if (claim->lock_fd < 0)
        return gb_fail_errno(error, failure, "%s: cannot write in the directory", directory);
    struct flock byte = byte_of(claim->shard);
    claim->has_locks = fcntl(claim->lock_fd, F_OFD_SETLK, &byte) == 0;
    return claim->has_locks || (errno != EAGAIN && errno != EACCES) ||
           gb_fail(error, GB_ERROR_USAGE, "%s: another gridbatch run is writing to this directory",
                   directory);
}

/* Other tools write a report.json too. Ours begins with the same three fields in every format. */
bool gb_is_own_report(int directory, const char *name) {
    static const char *const start[] = {"{*\"format\":*\"version\":*\"command\":*\"run\"*", NULL};
    return (strcmp(name, "report.json") == 0 || fnmatch("report-*-of-*.json", name, 0) == 0) &&
           gb_file_starts_like(directory, name, start);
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
            strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || gb_has_prefix(name, ".gridbatch-");
        claim->ours |=
            (gb_has_prefix(name, GB_JOURNAL_PREFIX) && !gb_has_suffix(name, GB_NAMES_SUFFIX)) ||
            gb_is_own_report(dirfd(directory), name);
    }
    closedir(directory);
    return true;
}

/* Locks prove nothing of other shards: some file systems keep them to each machine. But whoever
 * holds a share may take it that no other machine is running that very share. */
static bool is_leftover(const gb_claim *claim, const char *name) {
    const char *owner = name + strlen(GB_TEMPORARY_PREFIX);
    bool is_own_share = strcmp(claim->share, "all") == 0 ||
                        (gb_has_prefix(owner, claim->share) && owner[strlen(claim->share)] == '.');
    return gb_temporary_is_leftover(name, claim->has_locks && is_own_share);
}

/* A folder with a lock file of its own is another run's output directory. */
static void sweep(const gb_claim *claim, int parent, const char *name, bool is_top) {
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC | (is_top ? 0 : O_NOFOLLOW));
    if (fd < 0)
        return;
    DIR *directory = is_top || faccessat(fd, GB_LOCK_NAME, F_OK, 0) != 0 ? fdopendir(fd) : NULL;
    if (!directory) {
        close(fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (gb_has_prefix(entry->d_name, GB_TEMPORARY_PREFIX)) {
            if (is_leftover(claim, entry->d_name))
                unlinkat(fd, entry->d_name, 0);
        } else if (entry->d_name[0] != '.' &&
                   (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN)) {
            sweep(claim, fd, entry->d_name, false);
        }
    }
    closedir(directory);
}

void gb_name_share(gb_shard shard, char name[GB_SHARE_NAME_MAX]) {
    snprintf(name, GB_SHARE_NAME_MAX, shard.count ? "%" PRIu32 "-of-%" PRIu32 : "all", shard.index,
             shard.count);
}

void gb_claim_sweep(const gb_claim *claim, const char *directory) {
    sweep(claim, AT_FDCWD, directory, true);
}

void gb_claim_release(gb_claim *claim) {
    if (claim->lock_fd >= 0)
        close(claim->lock_fd);
}
