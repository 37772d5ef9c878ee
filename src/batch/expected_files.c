#include "batch/expected_files.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/output_file.h"
#include "io/source.h"
#include "set/layout.h"
#include "set/listing.h"
#include "set/peek.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct use {
    uint64_t place;
    uint64_t answers; /* the identity of the input that it answers; 0 if it is an input itself */
    const char *label;
} use;

/* By the resolved path and not the inode: a rename leaves other hard links as they were. */
static bool find_place(const char *path, uint64_t *place) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return false;
    *place = gb_digest(resolved, strlen(resolved), 0);
    return true;
}

static uint64_t input_identity(const gb_case *item) {
    struct stat status;
    return item->input.path && stat(item->input.path, &status) == 0 ? gb_file_identity(&status) : 1;
}

static bool add_use(gb_buffer *uses, const gb_file *file, uint64_t answers) {
    use added = {.answers = answers, .label = file->label};
    if (!file->path)
        return true;
    return find_place(file->path, &added.place) ? gb_buffer_append(uses, &added, sizeof added)
                                                : errno != ENOMEM;
}

static int order_places(const void *left, const void *right) {
    return GB_ORDER(((const use *)left)->place, ((const use *)right)->place);
}

bool gb_expected_files_open(gb_expected_files *files, const gb_set *set, bool sync,
                            gb_error *error) {
    *files = (gb_expected_files){.set = set, .sync = sync};
    if (set->has_archive)
        return gb_fail(error, GB_ERROR_USAGE,
                       "--update cannot write into an archive; unpack it first");
    for (const gb_case *item = set->cases; item < set->cases + set->found_count; item++) {
        bool added = add_use(&files->uses, &item->input, 0);
        for (const gb_file *file = &item->expected; added && file; file = file->twin)
            added = add_use(&files->uses, file, input_identity(item));
        if (!added)
            return gb_fail_memory(error);
    }
    if (files->uses.size)
        qsort(files->uses.data, files->uses.size / sizeof(use), sizeof(use), order_places);
    return true;
}

void gb_expected_files_close(gb_expected_files *files) {
    gb_buffer_free(&files->uses);
}

/* Cases that share both their files, as samples repeated by links do, may write the same answer. */
static bool check_sole_use(const gb_expected_files *files, const gb_case *item, const gb_file *file,
                           gb_error *error) {
    const use *first = (const use *)(const void *)files->uses.data;
    size_t count = files->uses.size / sizeof(use);
    use own = {.answers = input_identity(item)};
    if (!find_place(file->path, &own.place))
        return gb_fail_errno(error, errno, "%s: cannot open", file->label);
    const use *at = count ? bsearch(&own, first, count, sizeof own, order_places) : NULL;
    if (!at)
        return gb_fail(error, GB_ERROR_USAGE,
                       "%s: not updated, for it led elsewhere when the run began", file->label);
    while (at > first && at[-1].place == own.place)
        at--;
    for (; at < first + count && at->place == own.place; at++)
        if (at->answers != own.answers)
            return gb_fail(error, GB_ERROR_USAGE,
                           "%s: not updated, for a link makes it one file with %s, %s", file->label,
                           at->label, at->answers ? "another case's expected file" : "an input");
    return true;
}

/* By its own name and its folder's: those further up are no part of a layout. */
static bool is_named_like_input(const char *absolute_path) {
    const char *folder = strrchr(absolute_path, '/');
    while (folder > absolute_path && folder[-1] != '/')
        folder--;
    return gb_layout_of(folder).mark == GB_MARK_INPUT;
}

/* A link may also lead to an input that the set does not hold, as when the set is one file. */
static bool check_link_target(const gb_file *file, gb_error *error) {
    struct stat status;
    char target[PATH_MAX];
    if (lstat(file->path, &status) != 0 || !S_ISLNK(status.st_mode))
        return true;
    if (!realpath(file->path, target))
        return gb_fail_errno(error, errno, "%s: cannot open", file->label);
    gb_source source = {0};
    bool is_case;
    bool peeked = gb_peek_starts_like_case(&source, target, false, &is_case, error);
    gb_source_free(&source);
    return peeked && (!(is_case || is_named_like_input(target)) ||
                      gb_fail(error, GB_ERROR_USAGE,
                              "%s: not updated, for it is a link to %s, which seems to be an input",
                              file->label, target));
}

/* An existing file keeps its compression, whatever it is called. */
static bool find_compression(const char *path, bool is_new, gb_compression *compression,
                             gb_error *error) {
    gb_source source = {0};
    bool fine =
        is_new || gb_source_open(&source, path, GB_SOURCE_STORED, error) || gb_fail_in(error, path);
    bool compressed = fine && !is_new && gb_source_available(&source) >= 2
                          ? memcmp(source.next, "\x1f\x8b", 2) == 0
                          : gb_has_suffix(path, ".gz");
    *compression = compressed ? GB_GZIP_REPEATABLE : GB_PLAIN;
    gb_source_free(&source);
    return fine;
}

static bool write_one(const gb_expected_files *files, const char *path, bool is_new, gb_sink *sink,
                      gb_content answer, gb_error *error) {
    gb_file_options options = {.sync = files->sync, .keep_existing = is_new, .in_place = !is_new};
    return find_compression(path, is_new, &options.compression, error) &&
           gb_write_file(sink, path, &options, answer, error);
}

bool gb_expected_files_write(const gb_expected_files *files, const gb_case *item, gb_sink *sink,
                             gb_content answer, gb_error *error) {
    if (!item->expected.path) {
        char *path = gb_case_new_expected_path(files->set, item);
        bool fine =
            path ? write_one(files, path, true, sink, answer, error) : gb_fail_memory(error);
        free(path);
        return fine;
    }
    for (const gb_file *file = &item->expected; file; file = file->twin)
        if (!check_sole_use(files, item, file, error) || !check_link_target(file, error))
            return false;
    for (const gb_file *file = &item->expected; file; file = file->twin)
        if (!write_one(files, file->path, false, sink, answer, error))
            return false;
    return true;
}
