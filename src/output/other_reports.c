#include "output/other_reports.h"

#include "base/text.h"
#include "ledger/own_outputs.h"
#include "output/reports.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct paths {
    char shown[PATH_MAX], hidden[PATH_MAX], old[PATH_MAX], journal[PATH_MAX];
} paths;

static bool find_paths(const char *directory, gb_shard shard, paths *found) {
    char share[GB_SHARE_NAME_MAX];
    gb_name_share(shard, share);
    return snprintf(found->shown, PATH_MAX, "%s/report%s%s.json", directory, shard.count ? "-" : "",
                    shard.count ? share : "") < PATH_MAX &&
           snprintf(found->journal, PATH_MAX, "%s/" GB_JOURNAL_PREFIX "-%s", directory, share) <
               PATH_MAX &&
           snprintf(found->old, PATH_MAX, "%s/" GB_OLD_REPORT_PREFIX "%s", directory, share) <
               PATH_MAX &&
           snprintf(found->hidden, PATH_MAX, "%s/" GB_OTHER_REPORT_PREFIX "%s", directory, share) <
               PATH_MAX;
}

/* Of a name like "report-2-of-8.json" or "report.json", hidden or not. */
static gb_shard shard_of(const char *name) {
    char *rest;
    unsigned long index = strtoul(name + strcspn(name, "0123456789"), &rest, 10);
    return gb_has_prefix(rest, "-of-") ? (gb_shard){.index = (uint32_t)index,
                                                    .count = (uint32_t)strtoul(rest + 4, NULL, 10)}
                                       : (gb_shard){0};
}

bool gb_other_reports_hide(const char *directory, gb_shard own, gb_buffer *shares,
                           gb_error *error) {
    paths file;
    if (find_paths(directory, own, &file) && access(file.hidden, F_OK) == 0)
        rename(file.hidden, file.old);
    DIR *stream = opendir(directory);
    bool fine = stream || errno != ENOMEM || gb_fail_memory(error);
    for (const struct dirent *entry; fine && stream && (entry = readdir(stream));) {
        bool is_hidden = gb_has_prefix(entry->d_name, GB_OTHER_REPORT_PREFIX);
        if (!is_hidden && !gb_is_own_report(dirfd(stream), entry->d_name))
            continue;
        gb_shard shard = shard_of(entry->d_name);
        if ((shard.count == own.count && !is_hidden) || !find_paths(directory, shard, &file))
            continue;
        fine = gb_buffer_append(shares, &shard, sizeof shard) || gb_fail_memory(error);
        if (!is_hidden)
            rename(file.shown, file.hidden);
    }
    if (stream)
        closedir(stream);
    return fine;
}

/* It has begun, and is running or died. */
static bool is_unfinished(const char *directory, gb_shard shard) {
    static const char *const cut_short[] = {"*\"kind\": \"interrupted\"*",
                                            "*\"kind\": \"trouble\"*", NULL};
    paths file;
    return find_paths(directory, shard, &file) &&
           (access(file.journal, F_OK) == 0 || access(file.old, F_OK) == 0) &&
           (access(file.shown, F_OK) != 0 || gb_file_starts_like(AT_FDCWD, file.shown, cut_short));
}

void gb_other_reports_restore(const char *directory, uint32_t shard_count, gb_buffer *shares) {
    for (uint32_t i = 0; shares->size && i < shard_count; i++)
        if (is_unfinished(directory, (gb_shard){.index = i + 1, .count = shard_count}))
            shares->size = 0;
    const gb_shard *shards = (const gb_shard *)(const void *)shares->data;
    paths file;
    for (size_t i = 0; i < shares->size / sizeof *shards; i++)
        if (find_paths(directory, shards[i], &file) && access(file.shown, F_OK) != 0 &&
            access(file.hidden, F_OK) == 0)
            rename(file.hidden, file.shown);
    gb_buffer_free(shares);
}
