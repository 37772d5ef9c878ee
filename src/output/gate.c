#include "output/gate.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "io/source.h"
#include "problem/builtin/table.h"
#include "set/files/listing.h"
#include "set/partner.h"
#include "set/peek.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct use {
    uint64_t place;
    uint64_t answers; /* the identity of the input that it answers; 0 if it is an input itself */
    const char *label;
} use;

/* The file that a write would replace. */
typedef struct existing {
    const gb_gate *gate;
    const gb_target *target;
    char real[PATH_MAX];
    bool is_link;
    gb_error *error;
} existing;

static uint64_t identity_of(const char *path) {
    struct stat status;
    return path && stat(path, &status) == 0 ? gb_file_identity(&status) : 1;
}

/* By the resolved path and not the inode: a rename leaves other hard links as they were. */
static uint64_t place_of(const char *real_path) {
    return gb_digest(real_path, strlen(real_path), 0);
}

static bool add_use(gb_gate *gate, const char *path, const char *label, uint64_t answers) {
    char real[PATH_MAX];
    if (!path || !realpath(path, real))
        return !path || errno != ENOMEM;
    return gb_buffer_append(&gate->uses, &(use){place_of(real), answers, label}, sizeof(use));
}

bool gb_gate_note_uses(gb_gate *gate, gb_error *error) {
    const gb_set *set = gate->set;
    bool added = true;
    for (const gb_case *item = set->cases; added && item < set->cases + set->found_count; item++) {
        uint64_t input = identity_of(item->input.path);
        added = add_use(gate, item->input.path, item->input.label, 0);
        for (const gb_file *file = &item->expected; added && file; file = file->next)
            added = add_use(gate, file->path, file->label, input);
    }
    for (size_t i = 0; added && i < set->other_links.count; i++) {
        const char *link = set->other_links.items[i];
        gb_partner input;
        added = gb_find_partner(link, 1, &input, error) &&
                (!input.identity || add_use(gate, link, link, input.identity));
    }
    if (gate->uses.size)
        qsort(gate->uses.data, gate->uses.size / sizeof(use), sizeof(use), gb_order_u64);
    return added || gb_fail_memory(error);
}

/* `other` is a path that the message names after `what`, or "". */
static bool refuse(const existing *file, const char *what, const char *other) {
    bool follows = file->is_link && file->target->purpose != GB_FOR_OUTPUT;
    return gb_fail(file->error, GB_ERROR_USAGE, "%s: not %s, for it %s%s%s%s%s", file->target->path,
                   file->target->purpose == GB_FOR_EXPECTED ? "updated" : "replaced",
                   follows ? "is a link to " : "", follows ? file->real : "",
                   follows ? ", which " : "", what, other);
}

/* Cases that share both their files, as samples repeated by links do, may write the same answer. */
static bool check_sole_use(const existing *file) {
    const use *first = (const use *)(const void *)file->gate->uses.data;
    size_t count = file->gate->uses.size / sizeof(use);
    use own = {place_of(file->real), identity_of(file->target->item->input.path), NULL};
    const use *at = count ? bsearch(&own, first, count, sizeof own, gb_order_u64) : NULL;
    if (!at)
        return refuse(file, "was no file of the set when the run began", "");
    while (at > first && at[-1].place == own.place)
        at--;
    for (; at < first + count && at->place == own.place; at++)
        if (at->answers != own.answers)
            return gb_fail(file->error, GB_ERROR_USAGE,
                           "%s: not updated, for a link makes it one file with %s, %s",
                           file->target->path, at->label,
                           at->answers ? "another case's expected file" : "an input");
    return true;
}

static bool check_named_files(const existing *file) {
    const gb_gate *gate = file->gate;
    const gb_target *target = file->target;
    uint64_t identity = identity_of(target->path);
    for (size_t i = 0; identity != 1 && i < gate->read.count; i++)
        if (identity == identity_of(gate->read.items[i]))
            return refuse(file, "is to be read or run", "");
    if (target->purpose == GB_FOR_EXPECTED)
        return check_sole_use(file);
    if (!gate->set || !gb_set_holds_file(gate->set, target->path))
        return true;
    return refuse(file, "is an input or expected file of the set", "");
}

static bool check_names_around(const existing *file) {
    const gb_target *target = file->target;
    if (file->real[0] == '/' && gb_is_named_like_input(file->real))
        return refuse(file, "is named like an input", "");
    uint64_t own_input = target->item ? identity_of(target->item->input.path) : 0;
    gb_partner input;
    if (!gb_find_partner(file->real, own_input, &input, file->error))
        return false;
    if (input.identity)
        return input.identity == own_input ||
               refuse(file,
                      target->origin == GB_UNSEALED
                          ? "takes --force to tell it from the expected file of "
                          : "is the expected file of ",
                      input.path);
    return gb_find_expected_partner(file->real, &input, file->error) &&
           (!input.identity || refuse(file, "is the input of ", input.path));
}

gb_report_kind gb_report_kind_of(const char *path) {
    static const struct {
        const char *start;
        gb_report_kind kind;
    } starts[] = {{"{*\"format\":*\"version\":*\"command\": \"compare\"*", GB_OTHER_REPORT},
                  {"{*\"format\":*\"version\":*\"command\": \"bench\"*", GB_OTHER_REPORT},
                  {"{*\"format\":*\"version\":*\"command\":*", GB_STORED_RUN},
                  {"{*\"cases\":*\"check_ns\":*", GB_STORED_RUN}, /* with its fields sorted */
                  {"<?xml*<testsuites name=\"gridbatch*", GB_OTHER_REPORT},
                  {"<!DOCTYPE html>*<title>gridbatch*", GB_OTHER_REPORT},
                  {"name,problem,rows,cols,status,*", GB_OTHER_REPORT},
                  {"solution,status,cases,ok,*", GB_OTHER_REPORT},
                  {"threads,kernel,wall_ns,*", GB_OTHER_REPORT},
                  {"run,report,label,*", GB_OTHER_REPORT},
                  {"## gridbatch *", GB_OTHER_REPORT}};
    char start[1024];
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, start, sizeof start - 1), kept = 0;
    if (fd >= 0)
        close(fd);
    /* The ASCII alone, which is the same after a shell has saved it as UTF-16. */
    for (ssize_t i = 0; i < size; i++)
        if (start[i] && !(start[i] & 0x80))
            start[kept++] = start[i];
    start[kept] = '\0';
    for (size_t i = 0; i < GB_COUNT(starts); i++)
        if (fnmatch(starts[i].start, start, 0) == 0)
            return starts[i].kind;
    return GB_NO_REPORT;
}

static bool is_named_like_settings(const char *path) {
    return fnmatch("@(problem.xml|*.yaml|domjudge-problem.ini|.timelimit)",
                   path + gb_layout_of(path).base, FNM_EXTMATCH) == 0;
}

static bool check_content(const existing *file, const char *path) {
    const gb_target *target = file->target;
    const gb_file content = {.path = path};
    if (gb_layout_is_source(path) || gb_peek_is_program(&content))
        return refuse(file, "is a program", "");
    if (target->purpose == GB_FOR_PAIR || target->origin != GB_UNLISTED ||
        gb_report_kind_of(path) != GB_NO_REPORT)
        return true;
    if (is_named_like_settings(path) || is_named_like_settings(target->path))
        return refuse(file, "is named like a package's settings", "");
    const gb_probe builtin = {.look = gb_builtin_problem(NULL).type->look};
    gb_source source = {0};
    bool is_case;
    gb_probe own = file->gate->set ? file->gate->set->probe : builtin;
    bool peeked =
        gb_peek_starts_like_case(&source, builtin, &content, false, &is_case, file->error) &&
        (is_case || own.look == builtin.look || own.is_loose ||
         gb_peek_starts_like_case(&source, own, &content, false, &is_case, file->error));
    gb_source_free(&source);
    return peeked && (!is_case || refuse(file, "reads as a case", ""));
}

static bool follows_links(const gb_target *target) {
    return target->purpose == GB_FOR_EXPECTED || target->purpose == GB_FOR_NAMED;
}

bool gb_gate_allows(const gb_gate *gate, const gb_target *target, gb_error *error) {
    struct stat status;

    if (lstat(target->path, &status) != 0)
        return errno != ENOMEM || gb_fail_memory(error);
    if (S_ISDIR(status.st_mode) && target->purpose != GB_FOR_PAIR)
        return gb_fail_errno(error, EISDIR, "%s: cannot write", target->path);
    existing file = {gate, target, "", S_ISLNK(status.st_mode), error};
    bool has_content = !file.is_link || follows_links(target);
    bool needs_names = target->purpose != GB_FOR_PAIR && target->origin != GB_AS_WRITTEN;
    if (needs_names && has_content && !realpath(target->path, file.real))
        return (errno == ENOENT && target->purpose == GB_FOR_NAMED) ||
               gb_fail_errno(error, errno, "%s: cannot open", target->path);
    if (!has_content)
        snprintf(file.real, sizeof file.real, "%s", target->path);
    return check_named_files(&file) && (!needs_names || check_names_around(&file)) &&
           (!has_content || check_content(&file, needs_names ? file.real : target->path));
}

bool gb_gate_write(const gb_gate *gate, const gb_target *target, gb_sink *sink,
                   gb_file_options options, gb_content content, gb_error *error) {
    options.replace = true;
    if (!follows_links(target))
        return gb_gate_allows(gate, target, error) &&
               gb_write_file(sink, target->path, &options, content, error);
    gb_place place;
    if (!gb_find_place(target->path, &place, error))
        return false;
    if (place.is_stream && target->purpose == GB_FOR_NAMED)
        return gb_write_stream(&place, content, error);
    if (place.is_stream)
        return gb_fail(error, GB_ERROR_USAGE, "%s: not updated, for it is no regular file",
                       target->path);
    if (!options.permissions)
        options.permissions = place.path;
    return gb_gate_allows(gate, target, error) &&
           gb_write_file(sink, place.path, &options, content, error);
}

bool gb_gate_write_named(const gb_gate *gate, const char *path, gb_content content,
                         gb_error *error) {
    return gb_gate_write(gate, &(gb_target){.path = path, .purpose = GB_FOR_NAMED}, NULL,
                         (gb_file_options){0}, content, error);
}
