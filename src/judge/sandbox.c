#include "judge/sandbox.h"

#include "base/digest.h"
#include "base/text.h"
#include "judge/words.h"

#include <dirent.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static bool has(const gb_id_set *set, const char *path, size_t size) {
    return gb_id_set_has(set, gb_digest(path, size, 0));
}

static void add(gb_id_set *set, const char *path, size_t size) {
    gb_id_set_add(set, gb_digest(path, size, 0));
}

/* Like realpath, but the last parts need not exist. */
static bool resolve(const char *path, char real[PATH_MAX]) {
    if (realpath(path, real))
        return true;
    char folder[PATH_MAX], name[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    snprintf(name, sizeof name, "%s", path);
    const char *parent = dirname(folder);
    if (strcmp(parent, path) == 0 || !resolve(parent, real))
        return false;
    size_t size = real[1] ? strlen(real) : 0;
    snprintf(real + size, PATH_MAX - size, "/%s", basename(name));
    return true;
}

void gb_sandbox_hide(gb_sandbox *sandbox, const char *path) {
    char real[PATH_MAX];
    /* A command of the system is no secret, though it be judged. */
    if (!path || !resolve(path, real) || gb_has_prefix(real, "/usr/bin/"))
        return;
    add(&sandbox->hidden, real, strlen(real));
    for (const char *slash = real; slash; slash = strchr(slash + 1, '/'))
        add(&sandbox->holders, real, slash == real ? 1 : (size_t)(slash - real));
}

void gb_sandbox_hide_rival(gb_sandbox *sandbox, const char *path) {
    char real[PATH_MAX];
    gb_sandbox_hide(sandbox, path);
    if (!realpath(path, real))
        return;
    add(&sandbox->rivals, real, strlen(real));
    add(&sandbox->rivals, real, (size_t)(strrchr(real, '/') - real));
}

void gb_sandbox_hide_set(gb_sandbox *sandbox, const gb_set *set) {
    for (const gb_case *item = set->cases; item < set->cases + set->found_count; item++) {
        gb_sandbox_hide(sandbox, item->input.path);
        for (const gb_file *file = &item->expected; file; file = file->next)
            gb_sandbox_hide(sandbox, file->path);
    }
}

bool gb_sandbox_settle(gb_sandbox *sandbox, gb_error *error) {
    const char *scratch = getenv("TMPDIR");
    gb_sandbox_hide(sandbox, scratch && *scratch ? scratch : "/tmp");
    gb_sandbox_hide(sandbox, getenv("HOME"));
    gb_sandbox_hide(sandbox, ".");
    return !(sandbox->hidden.ids.failed || sandbox->holders.ids.failed ||
             sandbox->rivals.ids.failed) ||
           gb_fail_memory(error);
}

void gb_sandbox_free(gb_sandbox *sandbox) {
    gb_buffer_free(&sandbox->hidden.ids);
    gb_buffer_free(&sandbox->holders.ids);
    gb_buffer_free(&sandbox->rivals.ids);
    gb_buffer_free(&sandbox->tools);
}

bool gb_sandbox_hides(const gb_sandbox *sandbox, const char *path, size_t size) {
    return has(&sandbox->hidden, path, size);
}

bool gb_sandbox_has_rival(const gb_sandbox *sandbox, const char *path, size_t size) {
    return has(&sandbox->rivals, path, size);
}

bool gb_sandbox_guards(const gb_sandbox *sandbox, const char *path) {
    return has(&sandbox->hidden, path, strlen(path)) || has(&sandbox->holders, path, strlen(path));
}

void gb_grant(gb_buffer *grants, gb_grant_kind kind, const char *path) {
    char grant[PATH_MAX + 1];
    snprintf(grant, sizeof grant, "%c%s", kind, path);
    if (!gb_has_word(grants, grant))
        gb_add_word(grants, grant);
}

void gb_grant_around(const gb_sandbox *sandbox, gb_buffer *grants, gb_grant_kind kind,
                     const char *path) {
    if (!has(&sandbox->holders, path, strlen(path))) {
        gb_grant(grants, kind, path);
        return;
    }
    gb_grant(grants, GB_GRANT_LIST, path);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char inner[PATH_MAX];
        struct stat status;
        /* A grant for a link would be one for its target. */
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            gb_join_path(inner, path, entry->d_name) &&
            !has(&sandbox->hidden, inner, strlen(inner)) && lstat(inner, &status) == 0 &&
            !S_ISLNK(status.st_mode))
            gb_grant_around(sandbox, grants, kind, inner);
    }
    if (folder)
        closedir(folder);
}
