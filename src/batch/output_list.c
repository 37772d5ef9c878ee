#include "batch/output_list.h"

#include "base/text.h"
#include "set/own_outputs.h"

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
    gb_own_outputs known;
    gb_error *error;
} lister;

char *gb_output_path(const char *directory, const char *name, bool gzip) {
    return gb_sprintf("%s%s%s.out%s", directory, gb_has_suffix(directory, "/") ? "" : "/", name,
                      gzip ? ".gz" : "");
}

static void name_list(const lister *self, const char *directory, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/" GB_JOURNAL_PREFIX "-%s" GB_NAMES_SUFFIX, directory,
             self->claim->share);
}

static bool append_names(const lister *self, const char *directory, const char *names,
                         size_t size) {
    char path[PATH_MAX];
    name_list(self, directory, path);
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

static bool becomes_own(lister *self, const char *name) {
    bool own = true;
    for (int gzip = 0; own && gzip < 2; gzip++) {
        char *path = gb_output_path(self->directory, name, gzip);
        self->known.failed |= !path;
        own = path && (access(path, F_OK) != 0 || gb_is_own_output(&self->known, path, false) ||
                       gb_gate_allows(self->gate, &(gb_target){.path = path}, self->error));
        free(path);
    }
    return own;
}

bool gb_list_outputs(const char *directory, const gb_claim *claim, const gb_gate *gate, bool sync,
                     gb_id_set *own, gb_error *error) {
    lister self = {directory, claim, gate, sync, .error = error};
    char list[PATH_MAX];
    name_list(&self, directory, list);
    gb_id_set listed = {0};
    gb_buffer names = {0};
    bool fine = gb_read_output_names(list, "", &listed) || gb_fail_memory(error);
    for (size_t i = 0; fine && i < gate->set->count; i++) {
        const char *name = gate->set->cases[i].name;
        uint64_t id = gb_output_id("", name, strlen(name));
        bool is_new = !gb_id_set_has(&listed, id);
        if (!gate->set->cases[i].input.path ||
            (is_new && !claim->empty && !becomes_own(&self, name)))
            continue;
        gb_id_set_add(own, id);
        if (is_new)
            gb_buffer_append(&names, name, strlen(name) + 1);
        fine = !is_new || claim->empty || list_behind_link(&self, name);
    }
    gb_id_set_sort(own);
    fine = fine &&
           (!(names.failed || own->ids.failed || self.known.failed) || gb_fail_memory(error)) &&
           append_names(&self, directory, names.data, names.size);
    gb_buffer_free(&names);
    gb_buffer_free(&listed.ids);
    gb_own_outputs_free(&self.known);
    return fine;
}
