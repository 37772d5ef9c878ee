#include "batch/report_file.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Each format, and JSON also as a tool that sorts the fields leaves it. */
static const char *const report_starts[] = {"{*\"format\":*\"version\":*\"command\":*",
                                            "{*\"cases\":*\"check_ns\":*",
                                            "<?xml*<testsuites name=\"gridbatch\"*",
                                            "<!DOCTYPE html>*<title>gridbatch*",
                                            "name,problem,rows,cols,status,*",
                                            "solution,status,cases,ok,*",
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

bool gb_report_file_init(gb_report_file *file, const char *path, const char *share,
                         gb_error *error) {
    *file =
        (gb_report_file){.target = {path, share ? GB_FOR_OUTPUT : GB_FOR_NAMED}, .place.fd = -1};
    if (share)
        snprintf(file->place.path, PATH_MAX, "%s", path);
    else if (!gb_find_place(path, &file->place, error))
        return false;
    const char *real = file->place.path;
    size_t base = gb_layout_of(real).base;
    return snprintf(file->old_path, PATH_MAX, "%.*s" GB_OLD_REPORT_PREFIX "%.200s", (int)base, real,
                    share ? share : real + base) < PATH_MAX ||
           gb_fail_errno(error, ENAMETOOLONG, "%s", path);
}

bool gb_report_file_set_aside(gb_report_file *file, gb_error *error) {
    const char *path = file->place.path;
    gb_error refusal;
    if (file->place.is_stream || !gb_file_starts_like(AT_FDCWD, path, report_starts) ||
        !gb_gate_allows(&(gb_gate){0}, &file->target, &refusal))
        return true;
    file->set_aside = rename(path, file->old_path) == 0;
    if (file->set_aside || errno == ENOENT)
        return true;
    gb_error_set_errno(error, errno, "%s: cannot set this older report aside", path);
    /* The run ends here, and the old verdict must not stand for it. */
    if (truncate(path, 0) == 0)
        gb_error_set(error, error->kind, 0, 0, "%s; it is emptied", error->message);
    return false;
}

void gb_report_file_put_back(gb_report_file *file) {
    if (file->set_aside && access(file->place.path, F_OK) != 0)
        rename(file->old_path, file->place.path);
    file->set_aside = false;
}

bool gb_report_file_write(gb_report_file *file, const gb_gate *gate, gb_file_options options,
                          gb_content report, gb_error *error) {
    bool has_old = !file->place.is_stream && access(file->old_path, F_OK) == 0;
    if (has_old && file->target.purpose == GB_FOR_NAMED)
        options.permissions = file->old_path;
    gb_sink sink = {0};
    bool written = gb_gate_write(gate, &file->target, &sink, options, report, error);
    gb_sink_free(&sink);
    if (written && has_old)
        unlink(file->old_path);
    if (!written && file->written && !file->place.is_stream)
        unlink(file->place.path);
    return file->written = written;
}
