#include "ledger/ledger.h"

#include "base/digest.h"
#include "base/directory.h"
#include "base/text.h"
#include "io/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADING "gridbatch journal, format "
#define MARK_PREFIX ".gridbatch-failed-"

enum {
    FORMAT = 1,
    DIGITS = 16,
    APPEND = O_WRONLY | O_APPEND
};

/* Opens DIRECTORY/NAME, which is created if need be. */
static int open_in(const char *directory, const char *name, int flags, gb_error *error) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    int fd = open(path, flags | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (fd < 0)
        gb_error_set_errno(error, errno, "%s: cannot write in the directory", directory);
    return fd;
}

static int open_share_file(const gb_ledger *self, const char *directory, const char *suffix,
                           int flags, gb_error *error) {
    char name[NAME_MAX];
    snprintf(name, sizeof name, GB_JOURNAL_PREFIX "-%s%s", self->share, suffix);
    return open_in(directory, name, flags, error);
}

static bool append(const gb_ledger *self, int fd, const char *bytes, size_t size, gb_error *error) {
    errno = ENOSPC; /* if the write is short */
    return (write(fd, bytes, size) == (ssize_t)size && (!self->sync || fdatasync(fd) == 0)) ||
           gb_fail_errno(error, errno, "%s: cannot write its list of outputs", self->directory);
}

static bool lock(gb_ledger *self, gb_error *error) {
    if (self->lock_fd >= 0)
        return true;
    if ((self->lock_fd = open_in(self->directory, GB_LOCK_NAME, O_RDWR, error)) < 0)
        return false;
    uint64_t count = self->shard.count;
    /* A length of 0 reaches to infinity. */
    struct flock byte = {.l_type = F_WRLCK,
                         .l_start = (off_t)(count * (count - 1) / 2 + self->shard.index),
                         .l_len = count ? 1 : 0};
    self->has_locks = fcntl(self->lock_fd, F_OFD_SETLK, &byte) == 0;
    return self->has_locks || (errno != EAGAIN && errno != EACCES) ||
           gb_fail(error, GB_ERROR_USAGE, "%s: another gridbatch run is writing to this directory",
                   self->directory);
}

/* A journal that cannot be read is as good as empty. */
static bool load_receipts(gb_ledger *self, int folder, const char *name, gb_error *error) {
    int fd = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
    bool fine = true;
    for (char line[64], *rest; file && fine && fgets(line, sizeof line, file);) {
        uint64_t value = strtoull(line, &rest, 16);
        if (rest == line + DIGITS)
            fine = gb_id_set_add(&self->receipts, value) || gb_fail_memory(error);
        else if (gb_has_prefix(line, HEADING) &&
                 (value = strtoull(line + strlen(HEADING), NULL, 10)) > FORMAT)
            fine =
                gb_fail(error, GB_ERROR_USAGE,
                        "%s: %s has format %" PRIu64 ", from a newer gridbatch; this one reads %d",
                        self->directory, name, value, FORMAT);
    }
    if (file)
        fclose(file);
    else if (fd >= 0)
        close(fd);
    return fine;
}

bool gb_ledger_open(gb_ledger *self, gb_error *error) {
    self->lock_fd = self->list_fd = self->journal_fd = -1;
    snprintf(self->share, sizeof self->share, self->shard.count ? "%" PRIu32 "-of-%" PRIu32 : "all",
             self->shard.index, self->shard.count);
    /* A directory that cannot be looked into is found out on entering it. */
    DIR *folder = opendir(self->directory);
    bool fine = folder || errno != ENOMEM || gb_fail_memory(error);
    for (const struct dirent *entry; folder && fine && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (!gb_has_prefix(name, GB_JOURNAL_PREFIX) || gb_has_suffix(name, GB_NAMES_SUFFIX))
            continue;
        self->used = true;
        fine =
            lock(self, error) && (!self->resume || load_receipts(self, dirfd(folder), name, error));
    }
    if (folder)
        closedir(folder);
    return fine;
}

/* Locks prove nothing of other shards: some file systems keep them to each machine. But whoever
 * holds a share may take it that no other machine is running that very share. */
static bool is_leftover(const gb_ledger *self, const char *name) {
    const char *owner = name + strlen(GB_TEMPORARY_PREFIX);
    bool is_own_share = !self->shard.count ||
                        (gb_has_prefix(owner, self->share) && owner[strlen(self->share)] == '.');
    return gb_temporary_is_leftover(name, self->has_locks && is_own_share);
}

static bool is_output_or_report(const struct dirent *entry, bool is_top) {
    const char *name = entry->d_name;
    if (is_top && gb_is_named_like_report(name))
        return true;
    return entry->d_type == DT_REG &&
           (gb_output_stem(name) || (is_top && gb_has_prefix(name, "report.")));
}

/* Sweeps a folder, and notes what it holds. One with a lock of its own is another run's. */
static void survey(gb_ledger *self, int parent, const char *path) {
    bool is_top = parent == AT_FDCWD;
    int fd = openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC | (is_top ? 0 : O_NOFOLLOW));
    DIR *folder =
        fd >= 0 && (is_top || faccessat(fd, GB_LOCK_NAME, F_OK, 0) != 0) ? fdopendir(fd) : NULL;
    if (!folder) {
        self->holds_files = self->holds_others = true;
        self->holds_marks |= is_top;
        if (fd >= 0)
            close(fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (gb_has_prefix(name, GB_TEMPORARY_PREFIX) && is_leftover(self, name))
            unlinkat(fd, name, 0);
        self->holds_marks |= gb_has_prefix(name, MARK_PREFIX);
        if (gb_has_prefix(name, ".gridbatch-") || !strcmp(name, ".") || !strcmp(name, ".."))
            continue;
        self->holds_files = true;
        bool may_be_folder = entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN;
        if (may_be_folder && self->used && *name != '.')
            survey(self, fd, name);
        else
            self->holds_others |= !is_output_or_report(entry, is_top);
    }
    closedir(folder);
}

static bool open_list(gb_ledger *self, gb_error *error) {
    gb_buffer names = {0};
    gb_read_directory_names(self->directory, false, &names);
    if (!gb_add_output_ids(&self->listed, "", &names))
        return gb_fail_memory(error);
    /* A NUL ends a name that a killed run left torn. After it come the names in a report of version
     * 0.1.0, which is about to be replaced. */
    gb_buffer_append(&names, "", 1);
    gb_read_directory_names(self->directory, true, &names);
    self->list_fd = open_share_file(self, self->directory, GB_NAMES_SUFFIX, APPEND, error);
    bool fine = self->list_fd >= 0 && (!names.failed || gb_fail_memory(error)) &&
                append(self, self->list_fd, names.data, names.size, error);
    gb_buffer_free(&names);
    return fine;
}

static bool open_journal(gb_ledger *self, gb_error *error) {
    int fd = self->journal_fd =
        open_share_file(self, self->directory, "", APPEND | (self->resume ? 0 : O_TRUNC), error);
    if (fd < 0)
        return false;
    /* A resumed journal may end in a torn line. */
    int written =
        lseek(fd, 0, SEEK_END) > 0 ? dprintf(fd, "\n") : dprintf(fd, HEADING "%d\n", FORMAT);
    return written > 0 ||
           gb_fail_errno(error, errno, "%s: cannot write its journal", self->directory);
}

bool gb_ledger_enter(gb_ledger *self, gb_error *error) {
    if (!gb_make_directory(self->directory, self->sync, error) || !lock(self, error))
        return false;
    survey(self, AT_FDCWD, self->directory);
    return open_list(self, error) && open_journal(self, error);
}

void gb_ledger_close(gb_ledger *self) {
    const int fds[] = {self->journal_fd, self->list_fd, self->lock_fd};
    for (size_t i = 0; i < sizeof fds / sizeof *fds; i++)
        if (fds[i] >= 0)
            close(fds[i]);
    gb_buffer_free(&self->listed.ids);
    gb_buffer_free(&self->receipts.ids);
}

bool gb_ledger_lists(const gb_ledger *self, const char *file) {
    return gb_names_output(&self->listed, file);
}

/* An output behind a link to a folder really lies elsewhere, where nobody would look for this
 * directory's list. So that folder gets a list too, and the lock by which lists are found. */
static bool list_behind_link(const gb_ledger *self, const char *file, gb_error *error) {
    char folder[PATH_MAX], first;
    for (const char *slash = file + strlen(file);
         (slash = memrchr(file, '/', (size_t)(slash - file)));) {
        snprintf(folder, sizeof folder, "%s/%.*s", self->directory, (int)(slash - file), file);
        if (readlink(folder, &first, 1) < 0)
            continue;
        int fd = open_in(folder, GB_LOCK_NAME, O_RDONLY, error);
        if (fd < 0 || close(fd) != 0 ||
            (fd = open_share_file(self, folder, GB_NAMES_SUFFIX, APPEND, error)) < 0)
            return false;
        bool fine = append(self, fd, slash + 1, strlen(slash), error);
        close(fd);
        return fine;
    }
    return true;
}

bool gb_ledger_list(const gb_ledger *self, const char *file, gb_error *error) {
    return append(self, self->list_fd, file, strlen(file) + 1, error) &&
           (!self->holds_others || list_behind_link(self, file, error));
}

/* No output's name starts with a slash. */
static const char *spell_seal(uint64_t seal, char text[DIGITS + 2]) {
    snprintf(text, DIGITS + 2, "/%016" PRIx64, seal);
    return text;
}

bool gb_ledger_has_seal(const gb_ledger *self, uint64_t seal) {
    char text[DIGITS + 2];
    return gb_id_set_has(&self->listed, gb_digest(spell_seal(seal, text), DIGITS + 1, 0));
}

bool gb_ledger_seal(const gb_ledger *self, uint64_t seal, gb_error *error) {
    char text[DIGITS + 2];
    return gb_ledger_has_seal(self, seal) ||
           append(self, self->list_fd, spell_seal(seal, text), sizeof text, error);
}

void gb_ledger_add_receipt(const gb_ledger *self, uint64_t receipt) {
    char line[DIGITS + 2];
    snprintf(line, sizeof line, "%016" PRIx64 "\n", receipt);
    /* The output is in place, so a failure here is no failure of the case. */
    ssize_t written = write(self->journal_fd, line, DIGITS + 1);
    (void)written;
}

bool gb_ledger_drop_receipts(const gb_ledger *self) {
    return ftruncate(self->journal_fd, strlen(HEADING "1\n")) == 0;
}

static void name_mark(const char *directory, const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%.*s/" MARK_PREFIX "%016" PRIx64, PATH_MAX - 64, directory,
             gb_digest(name, strlen(name), 0));
}

bool gb_ledger_mark(const gb_ledger *self, const char *name, bool failed, gb_error *error) {
    char path[PATH_MAX];
    name_mark(self->directory, name, path);
    if (!failed)
        return unlink(path) == 0 || errno == ENOENT ||
               gb_fail_errno(error, errno, "%s: cannot remove", path);
    int fd = open_in(self->directory, strrchr(path, '/') + 1, O_WRONLY, error);
    return fd >= 0 && !close(fd);
}

void gb_marks_find(gb_marks *self, const char *outputs) {
    char real[PATH_MAX], lock_path[PATH_MAX + sizeof GB_LOCK_NAME];
    snprintf(self->directory, PATH_MAX, "%s", outputs);
    self->folder[0] = '\0';
    if (!realpath(outputs, real))
        return;
    for (const char *end = strchr(real, '\0'); end;
         end = memrchr(real, '/', (size_t)(end - real))) {
        snprintf(lock_path, sizeof lock_path, "%.*s/" GB_LOCK_NAME, (int)(end - real), real);
        if (access(lock_path, F_OK) != 0)
            continue;
        if (*end) {
            snprintf(self->directory, PATH_MAX, "%.*s", (int)(end - real), real);
            snprintf(self->folder, PATH_MAX, "%s/", end + 1);
        }
        return;
    }
}

bool gb_marks_have(const gb_marks *self, const char *name, char path[PATH_MAX]) {
    char whole[2 * PATH_MAX];
    snprintf(whole, sizeof whole, "%s%s", self->folder, name);
    name_mark(self->directory, whole, path);
    return access(path, F_OK) == 0;
}
