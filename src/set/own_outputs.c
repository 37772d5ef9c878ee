#include "set/own_outputs.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "base/text.h"
#include "set/layout.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct directory {
    char path[PATH_MAX];       /* real, and ending in a slash */
    int64_t first_ns, last_ns; /* when runs that kept no list wrote there */
} directory;

static uint64_t digest_path(const char *path, size_t size) {
    return gb_digest(path, size, 0);
}

uint64_t gb_output_id(const char *folder, const char *name, size_t size) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%.*s", folder, (int)size, name);
    return digest_path(path, strlen(path));
}

bool gb_read_output_names(const char *list, const char *folder, gb_id_set *ids) {
    struct stat status;
    errno = 0;
    FILE *file = stat(list, &status) == 0 && S_ISREG(status.st_mode) ? fopen(list, "re") : NULL;
    if (!file)
        return errno != ENOMEM;
    char *name = NULL;
    size_t capacity = 0;
    while (errno = 0, getdelim(&name, &capacity, '\0', file) > 0)
        gb_id_set_add(ids, gb_output_id(folder, name, strlen(name)));
    bool read = errno != ENOMEM && !ids->ids.failed;
    free(name);
    fclose(file);
    gb_id_set_sort(ids);
    return read;
}

bool gb_names_output(const gb_id_set *ids, const char *path) {
    gb_layout file = gb_layout_of(path);
    return file.extension == GB_EXTENSION_OUT &&
           gb_id_set_has(ids, digest_path(path, file.stem_end));
}

/* -1 if there is no such file. */
static int64_t changed_ns(const char *folder, const char *name, const char *suffix) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s%s", folder, name, suffix);
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec
                                    : -1;
}

static void read_directory(gb_own_outputs *own, directory *found) {
    DIR *stream = opendir(found->path);
    own->failed |= !stream && errno == ENOMEM;
    for (const struct dirent *entry; stream && (entry = readdir(stream));) {
        const char *name = entry->d_name;
        if (!gb_has_prefix(name, GB_JOURNAL_PREFIX))
            continue;
        if (gb_has_suffix(name, GB_NAMES_SUFFIX)) {
            char list[2 * PATH_MAX];
            snprintf(list, sizeof list, "%s%s", found->path, name);
            own->failed |= !gb_read_output_names(list, found->path, &own->listed);
        } else if (changed_ns(found->path, name, GB_NAMES_SUFFIX) < 0) {
            found->last_ns = GB_MAX(found->last_ns, changed_ns(found->path, name, ""));
        }
    }
    if (stream)
        closedir(stream);
    own->failed |= !gb_buffer_append(&own->directories, found, sizeof *found);
}

static const directory *directory_at(const gb_own_outputs *own, size_t index) {
    const directory *all = (const directory *)(const void *)own->directories.data;
    return index < own->directories.size / sizeof *all ? &all[index] : NULL;
}

/* An output may lie any number of folders below its directory. */
static void find_directories_above(gb_own_outputs *own, const char *real_path) {
    for (const char *slash = real_path; (slash = strchr(slash, '/')); slash++) {
        directory found = {.last_ns = -1};
        memcpy(found.path, real_path, (size_t)(slash - real_path) + 1);
        size_t known = 0;
        while (directory_at(own, known) && strcmp(directory_at(own, known)->path, found.path) != 0)
            known++;
        if (!directory_at(own, known) &&
            (found.first_ns = changed_ns(found.path, GB_LOCK_NAME, "")) >= 0)
            read_directory(own, &found);
    }
}

/* A set's files come folder by folder, so the last folder's real path is worth keeping. */
static bool find_real_path(gb_own_outputs *own, const char *path, bool may_be_link, char *real) {
    size_t base = gb_layout_of(path).base;
    if (!may_be_link && own->real_folder[0] && own->folder.size == base &&
        memcmp(own->folder.data, path, base) == 0)
        return snprintf(real, PATH_MAX, "%s%s", own->real_folder, path + base) < PATH_MAX;
    if (!realpath(path, real)) {
        own->failed |= errno == ENOMEM;
        return false;
    }
    find_directories_above(own, real);
    if (may_be_link)
        return true;
    own->folder.size = 0;
    own->failed |= !gb_buffer_append(&own->folder, path, base);
    snprintf(own->real_folder, PATH_MAX, "%.*s", own->failed ? 0 : (int)gb_layout_of(real).base,
             real);
    return true;
}

bool gb_is_own_output(gb_own_outputs *own, const char *path, bool may_be_link) {
    char real[PATH_MAX];
    if ((!may_be_link && gb_layout_of(path).extension != GB_EXTENSION_OUT) ||
        !find_real_path(own, path, may_be_link, real) || !own->directories.size ||
        gb_layout_of(real).extension != GB_EXTENSION_OUT)
        return false;
    const directory *each;
    for (size_t i = 0; (each = directory_at(own, i)); i++) {
        if (each->last_ns < 0 || !gb_has_prefix(real, each->path))
            continue;
        int64_t changed = changed_ns(real, "", "");
        if (changed >= each->first_ns && changed <= each->last_ns)
            return true;
    }
    return gb_names_output(&own->listed, real);
}

void gb_own_outputs_free(gb_own_outputs *own) {
    gb_buffer_free(&own->listed.ids);
    gb_buffer_free(&own->directories);
    gb_buffer_free(&own->folder);
}
