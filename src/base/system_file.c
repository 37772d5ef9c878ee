#include "base/system_file.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

bool gb_system_field(const char *path, const char *key, char *value, size_t size) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char line[512];
    bool found = false;
    while (!found && fgets(line, sizeof line, file)) {
        const char *rest = line;
        if (key) {
            if (strncmp(line, key, strlen(key)) != 0)
                continue;
            rest += strlen(key);
            rest += strspn(rest, " \t:");
        }
        snprintf(value, size, "%.*s", (int)strcspn(rest, "\n"), rest);
        found = true;
    }
    fclose(file);
    return found;
}

bool gb_cgroup_setting(const char *group, const char *name, char *value, size_t size) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", group, name);
    return gb_system_field(path, NULL, value, size);
}

uint64_t gb_cgroup_tightest(const char *membership, const char *root, const char *controller,
                            uint64_t (*limit)(const char *group)) {
    FILE *file = fopen(membership, "re");
    if (!file)
        return 0;
    uint64_t least = 0;
    char line[PATH_MAX / 2], group[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        /* "ID:CONTROLLERS:PATH", where version 2 names no controllers. */
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *path = strsep(&rest, "\n");
        if (!path || (*controllers && !strstr(controllers, controller)))
            continue;
        snprintf(group, sizeof group, "%s/%s%s/", root, controllers, path);
        for (char *slash; (slash = strrchr(group + strlen(root), '/'));) {
            *slash = '\0';
            least = gb_tighter(least, limit(group));
        }
    }
    fclose(file);
    return least;
}
