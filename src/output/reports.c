#include "output/reports.h"

#include "base/text.h"
#include "result/outcome.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct report_file {
    gb_target target;
    const char *share;
    gb_content content;
    gb_place place;
    char old_path[PATH_MAX];
    size_t reasons; /* how many the run had when this was written */
    bool written, closed;
} report_file;

static report_file *file_at(const gb_reports *reports, size_t index) {
    report_file *files = (report_file *)(void *)reports->files.data;
    return index < reports->files.size / sizeof *files ? &files[index] : NULL;
}

static bool name_old(char old_path[PATH_MAX], const char *path, const char *name) {
    return snprintf(old_path, PATH_MAX, "%.*s" GB_OLD_REPORT_PREFIX "%.200s",
                    (int)gb_layout_of(path).base, path, name) < PATH_MAX;
}

static bool add(gb_reports *reports, report_file *file, gb_error *error) {
    const char *real = file->place.path;
    if (!name_old(file->old_path, real, file->share ? file->share : real + gb_layout_of(real).base))
        return gb_fail_errno(error, ENAMETOOLONG, "%s", file->target.path);
    return gb_buffer_append(&reports->files, file, sizeof *file) || gb_fail_memory(error);
}

bool gb_reports_add(gb_reports *reports, const char *path, gb_content content, gb_error *error) {
    report_file file = {.target = {.path = path, .purpose = GB_FOR_NAMED}, .content = content};
    return gb_find_place(path, &file.place, error) && add(reports, &file, error);
}

char *gb_reports_add_directory(gb_reports *reports, const gb_ledger *ledger, gb_content content,
                               gb_error *error) {
    char *path = gb_sprintf(ledger->shard.count ? "%s/report-%s.json" : "%s/report.json",
                            ledger->directory, ledger->share);
    report_file file = {.target = {.path = path, .purpose = GB_FOR_OUTPUT},
                        .share = ledger->share,
                        .content = content,
                        .place.fd = -1};
    snprintf(file.place.path, PATH_MAX, "%s", path ? path : "");
    if ((path || gb_fail_memory(error)) && add(reports, &file, error)) {
        reports->ledger = ledger;
        return path;
    }
    free(path);
    return NULL;
}

static bool set_aside(const gb_gate *gate, const gb_target *target, const char *path,
                      const char *old_path, gb_error *error) {
    if (gb_report_kind_of(path) == GB_NO_REPORT)
        return true;
    gb_error refusal;
    if (!gb_gate_allows(gate, target, &refusal))
        return refusal.kind != GB_ERROR_MEMORY || gb_fail_memory(error);
    if (rename(path, old_path) == 0 || errno == ENOENT)
        return true;
    gb_error_set_errno(error, errno, "%s: cannot set this older report aside", path);
    /* The run ends here, and the old verdict must not stand for it. */
    if (truncate(path, 0) == 0)
        gb_error_set(error, error->kind, 0, 0, "%s; it is emptied", error->message);
    return false;
}

/* The share's own, and all but those of the shards that work beside it. */
static bool set_directory_aside(const gb_ledger *ledger, const gb_gate *gate, gb_error *error) {
    DIR *folder = opendir(ledger->directory);
    bool fine = folder || gb_fail_errno(error, errno, "%s: cannot list", ledger->directory);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (!gb_is_named_like_report(name))
            continue;
        char share[NAME_MAX] = "all", path[PATH_MAX], old_path[PATH_MAX];
        sscanf(name, "report-%200[^.]", share);
        const char *count = strrchr(share, '-'), *own_count = strrchr(ledger->share, '-');
        if (count && own_count && !strcmp(count, own_count) && strcmp(share, ledger->share) != 0)
            continue;
        if (snprintf(path, sizeof path, "%s/%s", ledger->directory, name) < PATH_MAX &&
            name_old(old_path, path, share))
            fine &= set_aside(gate, &(gb_target){.path = path}, path, old_path, error);
    }
    if (folder)
        closedir(folder);
    return fine;
}

bool gb_reports_set_aside(gb_reports *reports, const gb_gate *gate, gb_error *error) {
    const gb_ledger *ledger = reports->ledger;
    bool fine = !ledger || !ledger->used || set_directory_aside(ledger, gate, error);
    const report_file *file;
    for (size_t i = 0; (file = file_at(reports, i)); i++)
        if (!file->share && !file->place.is_stream)
            fine &= set_aside(gate, &file->target, file->place.path, file->old_path, error);
    return fine;
}

static bool check_file(const report_file *file, const gb_gate *gate, bool sync, gb_error *error) {
    const char *path = file->place.path;
    if (file->place.is_stream)
        return file->place.fd >= 0 || access(path, W_OK) == 0 ||
               gb_fail_errno(error, errno, "%s: cannot open", path);
    return gb_gate_allows(gate, &file->target, error) &&
           gb_try_to_create(path, &(gb_file_options){.sync = sync}, error);
}

bool gb_reports_check(const gb_reports *reports, const gb_gate *gate, gb_error *error) {
    const report_file *file;
    for (size_t i = 0; (file = file_at(reports, i)); i++)
        if (!file->share && !check_file(file, gate, reports->sync, error))
            return false;
    return true;
}

static bool write_file(report_file *file, const gb_gate *gate, bool sync, gb_run *run) {
    bool has_old = !file->place.is_stream && access(file->old_path, F_OK) == 0;
    gb_file_options options = {.sync = sync,
                               .owner = file->share,
                               .permissions = has_old && !file->share ? file->old_path : NULL};
    gb_error error;
    bool written = gb_gate_write(gate, &file->target, NULL, options, file->content, &error);
    if (written && has_old)
        unlink(file->old_path);
    if (!written && file->written)
        unlink(file->place.path);
    if (!written)
        gb_run_add_reason(run, GB_REASON_TROUBLE, "%s", error.message);
    file->closed = !written || file->place.is_stream;
    return file->written = written;
}

/* Files come first, then devices, and last what others are reading already. */
static int turn_of(const report_file *file) {
    return file->place.is_stream + (file->place.fd >= 0);
}

void gb_reports_write(gb_reports *reports, const gb_gate *gate, gb_run *run, bool streams) {
    gb_run_settle(run);
    report_file *file;
    for (int turn = 0; turn <= 2 * streams; turn++)
        for (size_t i = 0; (file = file_at(reports, i)); i++) {
            size_t reasons = gb_run_reason_count(run);
            if (turn_of(file) != turn || file->closed ||
                (file->written && file->reasons == reasons))
                continue;
            file->reasons = reasons;
            if (!write_file(file, gate, reports->sync, run)) {
                gb_reports_write(reports, gate, run, streams);
                return;
            }
        }
}
