#include "ledger/list.h"

#include "base/digest.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Such a report has a case on each line. A name with an escape in it is passed over. */
static void add_reported_name(const char *line, gb_buffer *names) {
    static const char start[] = "    {\"name\": \"";
    if (!gb_has_prefix(line, start) || strstr(line, "\"output_bytes\": 0,"))
        return;
    const char *name = line + strlen(start);
    size_t size = strcspn(name, "\"\\");
    if (name[size] == '"') {
        gb_buffer_append(names, name, size);
        gb_buffer_append(names, "", 1);
    }
}

bool gb_is_named_like_report(const char *name) {
    int end = 0;
    sscanf(name, "report-%*[0-9]-of-%*[0-9].json%n", &end);
    return end ? !name[end] : strcmp(name, "report.json") == 0;
}

static bool is_report(const char *name) {
    return gb_is_named_like_report(name) || fnmatch(".gridbatch-*-report-*", name, 0) == 0;
}

static bool is_named_like_list(const char *name) {
    return gb_has_prefix(name, GB_JOURNAL_PREFIX) && gb_has_suffix(name, GB_NAMES_SUFFIX);
}

bool gb_lists_outputs(const char *name) {
    return is_named_like_list(name) || is_report(name);
}

void gb_read_output_names(const char *name, FILE *file, gb_buffer *names) {
    bool is_list = is_named_like_list(name);
    char *line = NULL;
    size_t capacity = 0;
    for (int number = 1;
         file && (errno = 0, getdelim(&line, &capacity, is_list ? 0 : '\n', file) > 0); number++) {
        if (is_list)
            gb_buffer_append(names, line, strlen(line) + 1);
        else if ((number == 2 && !strstr(line, "\"command\": \"run\"")) ||
                 (number == 3 && strstr(line, "\"passed\":")))
            break;
        else
            add_reported_name(line, names);
    }
    names->failed |= errno == ENOMEM;
    free(line);
    if (file)
        fclose(file);
}

static int keeps_names(const struct dirent *entry) {
    return gb_lists_outputs(entry->d_name);
}

/* A list that went unread would let its outputs pass for expected files. Whoever may not read it
 * may not read those either. */
static bool is_trouble(int failure) {
    return failure != ENOENT && failure != EACCES;
}

/* With one descriptor at a time, so that it gets through wherever the set could be listed. */
void gb_read_directory_names(const char *directory, bool reports_only, gb_buffer *names) {
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, keeps_names, NULL);
    names->failed |= count < 0 && is_trouble(errno);
    for (int i = 0; i < count; free(entries[i++])) {
        const char *name = entries[i]->d_name;
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", directory, name);
        struct stat status;
        if ((reports_only && !is_report(name)) || stat(path, &status) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        FILE *file = fopen(path, "re");
        names->failed |= !file && is_trouble(errno);
        gb_read_output_names(name, file, names);
    }
    free((void *)entries);
}

bool gb_add_output_ids(gb_id_set *ids, const char *folder, gb_buffer *names) {
    bool whole = !names->failed;
    for (size_t at = 0; whole && at < names->size; at += strlen(names->data + at) + 1) {
        char joined[2 * PATH_MAX];
        const char *path = names->data + at;
        if (*folder && snprintf(joined, sizeof joined, "%s%s", folder, path) > 0)
            path = joined;
        whole = gb_id_set_add(ids, gb_digest(path, strlen(path), 0));
    }
    gb_buffer_free(names);
    return whole;
}

size_t gb_output_stem(const char *path) {
    size_t ending = gb_has_suffix(path, ".out") ? 4 : gb_has_suffix(path, ".out.gz") ? 7 : 0;
    return ending ? strlen(path) - ending : 0;
}

bool gb_names_output(const gb_id_set *ids, const char *path) {
    size_t stem = gb_output_stem(path);
    /* What lists a.out does not list a.out.out. */
    bool stem_is_output = (stem > 4 && !memcmp(path + stem - 4, ".out", 4)) ||
                          (stem > 7 && !memcmp(path + stem - 7, ".out.gz", 7));
    return stem && (gb_id_set_has(ids, gb_digest(path, strlen(path), 0)) ||
                    (!stem_is_output && gb_id_set_has(ids, gb_digest(path, stem, 0))));
}

/* An output may lie any number of folders below its directory, which has a lock file. */
static void read_directories_above(gb_own_outputs *own, const char *real_path) {
    for (const char *slash = real_path; (slash = strchr(slash, '/')); slash++) {
        char path[PATH_MAX + sizeof GB_LOCK_NAME];
        int size = (int)(slash - real_path) + 1;
        uint64_t id = gb_digest(real_path, (size_t)size, 0);
        snprintf(path, sizeof path, "%.*s" GB_LOCK_NAME, size, real_path);
        if (gb_id_set_has(&own->directories, id))
            continue;
        own->failed |= !gb_id_set_add(&own->directories, id);
        if (access(path, F_OK) != 0)
            continue;
        path[size] = '\0';
        gb_buffer names = {0};
        gb_read_directory_names(path, false, &names);
        own->failed |= !gb_add_output_ids(&own->listed, path, &names);
    }
}

/* A set's files come folder by folder, so the last folder's real path is worth keeping. */
static void enter_folder(gb_own_outputs *own, const char *path, size_t size) {
    if (own->folder.data && own->folder.size == size && memcmp(own->folder.data, path, size) == 0)
        return;
    char real[PATH_MAX];
    own->folder.size = 0;
    own->real_folder[0] = '\0';
    if (!gb_buffer_append(&own->folder, path, size) ||
        !realpath(size ? own->folder.data : ".", real))
        own->failed |= errno == ENOMEM;
    else if (snprintf(own->real_folder, PATH_MAX, "%s/", real[1] ? real : "") < PATH_MAX)
        read_directories_above(own, own->real_folder);
}

bool gb_is_own_output(gb_own_outputs *own, const char *path, bool may_be_link) {
    char target[PATH_MAX], real[2 * PATH_MAX];
    if (may_be_link && realpath(path, target))
        path = target;
    if (!gb_output_stem(path))
        return false;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    enter_folder(own, path, (size_t)(name - path));
    return own->listed.ids.size &&
           snprintf(real, sizeof real, "%s%s", own->real_folder, name) > 0 &&
           gb_names_output(&own->listed, real);
}

void gb_own_outputs_free(gb_own_outputs *own) {
    gb_buffer_free(&own->listed.ids);
    gb_buffer_free(&own->directories.ids);
    gb_buffer_free(&own->folder);
}
