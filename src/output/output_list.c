#include "output/output_list.h"

#include "base/text.h"
#include "ledger/own_outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct lister {
    const char *directory;
    const gb_claim *claim;
    const gb_gate *gate;
    bool sync;
    gb_error *error;
} lister;

char *gb_output_path(const char *directory, const char *name, bool gzip) {
    return gb_sprintf("%s%s%s.out%s", directory, gb_has_suffix(directory, "/") ? "" : "/", name,
                      gzip ? ".gz" : "");
}

static bool append_names(const lister *self, const char *directory, const char *names,
                         size_t size) {
    char path[PATH_MAX];
    snprintf(path, PATH_MAX, "%s/" GB_JOURNAL_PREFIX "-%s" GB_NAMES_SUFFIX, directory,
             self->claim->share);
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "a");
    /* The first NUL ends a name that a killed run left torn. */
    bool fine = file && (!size || (fputc('\0', file) != EOF && fwrite(names, size, 1, file) == 1));
    fine = (fine && fflush(file) == 0 && (!self->sync || fdatasync(fd) == 0)) ||
           gb_fail_errno(self->error, errno, "%s: cannot write", path);
    if (file)
        fclose(file);
    else if (fd >= 0)
        close(fd);
    return fine;
}

/* An output behind a link to a folder really lies elsewhere, where nobody would look for this
 * directory's list. So that folder gets a list too, and the lock file by which lists are found. */
static bool list_behind_link(const lister *self, const char *name) {
    char path[PATH_MAX + sizeof GB_LOCK_NAME];
    struct stat status;
    for (const char *slash = name + strlen(name);
         (slash = memrchr(name, '/', (size_t)(slash - name)));) {
        int size = snprintf(path, PATH_MAX, "%s/%.*s", self->directory, (int)(slash - name), name);
        if (size >= PATH_MAX || lstat(path, &status) != 0 || !S_ISLNK(status.st_mode) ||
            access(path, W_OK) != 0)
            continue;
        if (!append_names(self, path, slash + 1, strlen(slash)))
            return false;
        memcpy(path + size, "/" GB_LOCK_NAME, sizeof GB_LOCK_NAME + 1);
        int fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
        return fd >= 0 ? !close(fd) : gb_fail_errno(self->error, errno, "%s: cannot write", path);
    }
    return true;
}

static bool is_free(const lister *self, const char *name, bool gzip) {
    char *path = gb_output_path(self->directory, name, gzip);
    bool allowed = path && gb_gate_allows(self->gate, &(gb_target){.path = path}, self->error);
    free(path);
    return allowed;
}

bool gb_output_is_listed(const gb_id_set *own, const char *name, bool gzip) {
    return gb_id_set_has(own, gb_output_id("", name)) ||
           gb_id_set_has(own, gb_output_id(name, gzip ? ".out.gz" : ".out"));
}

bool gb_list_outputs(const char *directory, const gb_claim *claim, const gb_gate *gate, bool gzip,
                     bool sync, gb_id_set *own, gb_error *error) {
    const lister self = {directory, claim, gate, sync, error};
    gb_buffer names = {0}, listed = {0};
    /* A report of version 0.1.0 is about to be replaced, and its names must not be lost. */
    if (claim->ours)
        gb_read_directory_names(directory, true, &names);
    gb_read_directory_names(directory, false, &listed);
    bool fine = gb_add_output_ids(own, "", &listed) || gb_fail_memory(error);
    for (const gb_case *item = gate->set->cases; fine && item < gate->set->cases + gate->set->count;
         item++) {
        if (!item->input.path || gb_output_is_listed(own, item->name, gzip) ||
            !(claim->empty || is_free(&self, item->name, gzip)))
            continue;
        /* If the other form is a file that must be kept, only this one is claimed. */
        const char *form = claim->empty || is_free(&self, item->name, !gzip) ? ""
                           : gzip                                            ? ".out.gz"
                                                                             : ".out";
        size_t start = names.size;
        gb_buffer_append(&names, item->name, strlen(item->name));
        gb_buffer_append(&names, form, strlen(form) + 1);
        fine = claim->empty || names.failed || list_behind_link(&self, names.data + start);
    }
    fine = fine && (!names.failed || gb_fail_memory(error)) &&
           append_names(&self, directory, names.data, names.size);
    return (gb_add_output_ids(own, "", &names) || gb_fail_memory(error)) && fine;
}
