#include "judge/words.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void gb_add_words(gb_buffer *words, const char *text) {
    static const char blanks[] = " \t\n";
    while (text && *(text += strspn(text, blanks))) {
        size_t length = strcspn(text, blanks);
        gb_buffer_append(words, text, length);
        gb_add_word(words, "");
        text += length;
    }
}

bool gb_next_part(const char **text, const char *separators, char part[PATH_MAX]) {
    if (!*text || !*(*text += strspn(*text, separators)))
        return false;
    size_t size = strcspn(*text, separators);
    snprintf(part, PATH_MAX, "%.*s", size < PATH_MAX ? (int)size : 0, *text);
    *text += size;
    return true;
}

bool gb_has_word(const gb_buffer *words, const char *word) {
    for (size_t at = 0; at < words->size; at += strlen(words->data + at) + 1)
        if (strcmp(words->data + at, word) == 0)
            return true;
    return false;
}

bool gb_join_path(char path[PATH_MAX], const char *folder, const char *name) {
    return snprintf(path, PATH_MAX, "%s/%s", strcmp(folder, "/") ? folder : "", name) < PATH_MAX;
}

bool gb_folder_has(const char *folder, const char *name) {
    char path[PATH_MAX];
    return gb_join_path(path, folder, name) && access(path, F_OK) == 0;
}

bool gb_add_absolute_path(gb_buffer *words, const char *path, gb_error *error) {
    if (path[0] != '/') {
        char here[PATH_MAX];
        if (!getcwd(here, sizeof here))
            return gb_fail_errno(error, errno, "cannot tell the current directory");
        gb_buffer_printf(words, "%s/", here);
    }
    gb_add_word(words, strncmp(path, "./", 2) == 0 ? path + 2 : path);
    return !words->failed || gb_fail_memory(error);
}

static bool is_executable(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool gb_add_executable(gb_buffer *words, const char *name, gb_error *error) {
    if (strchr(name, '/')) {
        if (is_executable(name))
            return gb_add_absolute_path(words, name, error);
        return gb_fail(error, GB_ERROR_USAGE, "%s: %s", name,
                       access(name, F_OK) == 0 ? "not an executable file" : strerror(errno));
    }
    const char *folders = getenv("PATH");
    for (folders = folders ? folders : "/usr/bin:/bin";; folders++) {
        int length = (int)strcspn(folders, ":");
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s%s%s", length, folders, length ? "/" : "", name);
        if (is_executable(path))
            return gb_add_absolute_path(words, path, error);
        folders += length;
        if (!*folders)
            break;
    }
    if (is_executable(name))
        return gb_fail(error, GB_ERROR_USAGE, "%s: command not found (./%s?)", name, name);
    return gb_fail(error, GB_ERROR_USAGE, "%s: command not found%s", name,
                   strchr(name, ' ') ? " (no shell reads it: leave out the quotes?)" : "");
}

/* A bare word that happens to name a directory, as the dot does in `tr . O`, is left alone. */
static bool names_local_file(const char *word, const char *previous) {
    struct stat status;
    if (word[0] == '-' || stat(word, &status) != 0)
        return false;
    return !S_ISDIR(status.st_mode) || strchr(word, '/') || strcmp(previous, "-cp") == 0 ||
           strcmp(previous, "-classpath") == 0;
}

bool gb_add_typed_command(gb_buffer *words, const char *const *typed, gb_error *error) {
    if (!gb_add_executable(words, typed[0], error))
        return false;
    for (size_t i = 1; typed[i]; i++) {
        if (!names_local_file(typed[i], typed[i - 1]))
            gb_add_word(words, typed[i]);
        else if (!gb_add_absolute_path(words, typed[i], error))
            return false;
    }
    return !words->failed || gb_fail_memory(error);
}
