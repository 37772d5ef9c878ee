#include "base/system_file.h"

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
