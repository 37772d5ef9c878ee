#include "ledger/journal.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADING "gridbatch journal, format "

enum {
    FORMAT = 1,
    RECEIPT_DIGITS = 16
};

/* One that cannot be read is as good as empty. */
static bool load(gb_journal *journal, int directory, const char *name, gb_error *error) {
    int fd = openat(directory, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
    if (!file) {
        if (fd >= 0)
            close(fd);
        return true;
    }
    bool fine = true;
    for (char line[64], *rest; fine && fgets(line, sizeof line, file);) {
        uint64_t value = strtoull(line, &rest, 16);
        if (rest == line + RECEIPT_DIGITS)
            fine = gb_id_set_add(&journal->receipts, value) || gb_fail_memory(error);
        else if (strncmp(line, HEADING, strlen(HEADING)) == 0 &&
                 (value = strtoull(line + strlen(HEADING), NULL, 10)) > FORMAT)
            fine = gb_fail(error, GB_ERROR_USAGE,
                           "%s has format %" PRIu64 ", from a newer gridbatch; this one reads %d",
                           name, value, FORMAT);
    }
    fclose(file);
    return fine;
}

bool gb_journal_load(gb_journal *journal, const char *path, gb_error *error) {
    DIR *directory = opendir(path);
    if (!directory)
        return gb_fail_errno(error, errno, "%s: cannot list", path);
    bool fine = true;
    for (const struct dirent *entry; fine && (entry = readdir(directory));)
        if (gb_has_prefix(entry->d_name, GB_JOURNAL_PREFIX) &&
            !gb_has_suffix(entry->d_name, GB_NAMES_SUFFIX))
            fine = load(journal, dirfd(directory), entry->d_name, error) || gb_fail_in(error, path);
    closedir(directory);
    gb_id_set_sort(&journal->receipts);
    return fine;
}

bool gb_journal_open(gb_journal *journal, const char *directory, const char *share, bool resume,
                     gb_error *error) {
    char *path = gb_sprintf("%s/" GB_JOURNAL_PREFIX "-%s", directory, share);
    if (!path)
        return gb_fail_memory(error);
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    journal->fd = open(path, flags | (resume ? 0 : O_TRUNC), 0666);
    /* A resumed journal may end in a torn line. */
    bool fine = (journal->fd >= 0 && (lseek(journal->fd, 0, SEEK_END) > 0
                                          ? dprintf(journal->fd, "\n")
                                          : dprintf(journal->fd, HEADING "%d\n", FORMAT)) > 0) ||
                gb_fail_errno(error, errno, "%s: cannot write", path);
    free(path);
    return fine;
}

void gb_journal_add(gb_journal *journal, uint64_t receipt) {
    char line[RECEIPT_DIGITS + 2];
    snprintf(line, sizeof line, "%016" PRIx64 "\n", receipt);
    /* The output is in place, so a failure here is no failure of the case. */
    ssize_t written = write(journal->fd, line, RECEIPT_DIGITS + 1);
    (void)written;
}

void gb_journal_close(gb_journal *journal) {
    if (journal->fd >= 0)
        close(journal->fd);
    gb_buffer_free(&journal->receipts.ids);
}
