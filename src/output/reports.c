#include "output/reports.h"

#include "ledger/own_outputs.h"
#include "result/outcome.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct report_file {
    gb_target target;
    const char *share;
    gb_content content;
    gb_place place;
    char old_path[PATH_MAX];
    size_t reasons; /* how many the run had when this was written */
    bool set_aside, written, closed;
} report_file;

enum {
    JSON_STARTS = 2
};

/* Each format, and JSON also as a tool that sorts the fields leaves it. */
static const char *const report_starts[] = {"{*\"format\":*\"version\":*\"command\":*",
                                            "{*\"cases\":*\"check_ns\":*",
                                            "<?xml*<testsuites name=\"gridbatch\"*",
                                            "<!DOCTYPE html>*<title>gridbatch*",
                                            "name,problem,rows,cols,status,*",
                                            "solution,status,cases,ok,*",
                                            "threads,kernel,wall_ns,*",
                                            "run,report,label,*",
                                            "## gridbatch *",
                                            NULL};

bool gb_file_starts_like(int directory, const char *name, const char *const *patterns) {
    char start[1024] = "";
    int fd = openat(directory, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool readable = read(fd, start, sizeof start - 1) > 0;
    close(fd);
    while (readable && *patterns && fnmatch(*patterns, start, 0) != 0)
        patterns++;
    return readable && *patterns;
}

static report_file *file_at(const gb_reports *reports, size_t index) {
    report_file *files = (report_file *)(void *)reports->files.data;
    return index < reports->files.size / sizeof *files ? &files[index] : NULL;
}

bool gb_reports_add(gb_reports *reports, const char *path, const char *share, gb_content content,
                    gb_error *error) {
    report_file file = {{.path = path, .purpose = share ? GB_FOR_OUTPUT : GB_FOR_NAMED},
                        share,
                        content,
                        .place.fd = -1};
    const char *real = file.place.path;
    if (share)
        snprintf(file.place.path, PATH_MAX, "%s", path);
    else if (!gb_find_place(path, &file.place, error))
        return false;
    size_t base = gb_layout_of(real).base;
    if (snprintf(file.old_path, PATH_MAX, "%.*s" GB_OLD_REPORT_PREFIX "%.200s", (int)base, real,
                 share ? share : real + base) >= PATH_MAX)
        return gb_fail_errno(error, ENAMETOOLONG, "%s", path);
    return gb_buffer_append(&reports->files, &file, sizeof file) || gb_fail_memory(error);
}

bool gb_reports_set_aside(gb_reports *reports, const gb_gate *gate, gb_error *error) {
    bool fine = true;
    report_file *file;
    for (size_t i = 0; (file = file_at(reports, i)); i++) {
        const char *path = file->place.path;
        gb_error refusal;
        if (file->place.is_stream ||
            !gb_file_starts_like(AT_FDCWD, path,
                                 report_starts + (reports->spares_json ? JSON_STARTS : 0)) ||
            !gb_gate_allows(gate, &file->target, &refusal) ||
            (file->set_aside = rename(path, file->old_path) == 0) || errno == ENOENT)
            continue;
        fine = gb_fail_errno(error, errno, "%s: cannot set this older report aside", path);
        /* The run ends here, and the old verdict must not stand for it. */
        if (truncate(path, 0) == 0)
            gb_error_set(error, error->kind, 0, 0, "%s; it is emptied", error->message);
    }
    return fine;
}

void gb_reports_put_back(gb_reports *reports) {
    const report_file *file;
    for (size_t i = 0; (file = file_at(reports, i)); i++)
        if (file->set_aside && access(file->place.path, F_OK) != 0)
            rename(file->old_path, file->place.path);
}

bool gb_reports_check(const gb_reports *reports, const gb_gate *gate, gb_error *error) {
    const report_file *file;
    for (size_t i = 0; (file = file_at(reports, i)); i++)
        if (!file->share && !file->place.is_stream && !gb_gate_allows(gate, &file->target, error))
            return false;
    return true;
}

static bool write_file(report_file *file, const gb_gate *gate, bool sync, gb_run *run) {
    bool has_old = !file->place.is_stream && access(file->old_path, F_OK) == 0;
    gb_file_options options = {.sync = sync,
                               .owner = file->share,
                               .permissions = has_old && !file->share ? file->old_path : NULL};
    gb_sink sink = {0};
    gb_error error;
    bool written = gb_gate_write(gate, &file->target, &sink, options, file->content, &error);
    gb_sink_free(&sink);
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
