#include "judge/languages.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/contents.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 1 << 20
};

static bool read_source(const char *path, gb_buffer *text) {
    const gb_file file = {.path = path, .label = path};
    gb_error unused;
    return path && gb_load_start(&file, GB_SOURCE_TEXT, MOST_BYTES, text, &unused) && text->size &&
           text->size < MOST_BYTES;
}

static bool is_name_part(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !is_name_part(at[-1])) && !is_name_part(at[strlen(word)]))
            return true;
    return false;
}

static bool may_answer(const char *text, const gb_language *language) {
    static const char *const in_python[] = {"print", "stdout", "write", "OUTPUT_PATH"};
    for (size_t i = 0; language->prints_interpreter && i < GB_COUNT(in_python); i++)
        if (has_word(text, in_python[i]))
            return true;
    return !language->prints_interpreter && has_word(text, "main");
}

bool gb_may_answer(const char *path, const char *text) {
    const gb_language *language = gb_language_of(path);
    return !language || may_answer(text, language);
}

static bool imports(const char *text, const char *module) {
    bool found = false;
    for (size_t size; !found && *text; text += size + (text[size] != '\0')) {
        char *line = strndup(text, size = strcspn(text, "\n"));
        if (line)
            line[strcspn(line, "#;")] = '\0';
        found = line && has_word(line, "import") && has_word(line, module);
        free(line);
    }
    return found;
}

static bool declares_class(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, "class"));) {
        at += strlen("class");
        at += strspn(at, " \t\r\n");
        const char *after = gb_has_prefix(at, name) ? at + strlen(name) : "";
        after += strspn(after, " \t\r\n");
        if (*after == '{' || gb_has_prefix(after, "extends ") ||
            gb_has_prefix(after, "implements "))
            return true;
    }
    return false;
}

static bool uses(const char *user, const gb_language *language, const char *name,
                 const char *stem) {
    return language->dialect              ? has_word(user, name)
           : language->prints_interpreter ? imports(user, stem)
                                          : has_word(user, stem) && !declares_class(user, stem);
}

/* An unfinished submission may be named like a module, so one that reads input is no helper. */
static bool only_defines(const char *own, const gb_language *language) {
    if (may_answer(own, language))
        return false;
    if (!language->prints_interpreter)
        return language->dialect || has_word(own, "class") || has_word(own, "interface") ||
               has_word(own, "fn");
    return (has_word(own, "def") || has_word(own, "class") || strchr(own, '=')) &&
           !strstr(own, "open(0") && !has_word(own, "input") && !has_word(own, "stdin");
}

bool gb_is_used_beside(const char *path) {
    const gb_language *language = gb_language_of(path);
    const char *name = strrchr(path, '/') + 1;
    gb_buffer other = {0};
    bool used = false;
    char *folder = language ? strndup(path, (size_t)(name - path)) : NULL;
    char *stem = language ? strndup(name, (size_t)(strrchr(name, '.') - name)) : NULL;
    DIR *stream = folder && stem && *stem ? opendir(folder) : NULL;
    for (const struct dirent *entry; stream && !used && (entry = readdir(stream));) {
        char *beside = gb_sprintf("%s%s", folder, entry->d_name);
        used = strcmp(entry->d_name, name) != 0 && gb_language_of(entry->d_name) == language &&
               read_source(beside, &other) && uses(other.data, language, name, stem);
        free(beside);
    }
    if (stream)
        closedir(stream);
    free(folder);
    free(stem);
    gb_buffer_free(&other);
    return used;
}

bool gb_is_helper(const char *path) {
    const gb_language *language = gb_language_of(path);
    gb_buffer own = {0};
    bool is_helper = language && read_source(path, &own) && only_defines(own.data, language) &&
                     gb_is_used_beside(path);
    gb_buffer_free(&own);
    return is_helper;
}

bool gb_may_start(const char *path) {
    const gb_language *language = gb_language_of(path);
    gb_buffer own = {0};
    bool may_start =
        read_source(path, &own) && (language->prints_interpreter || may_answer(own.data, language));
    gb_buffer_free(&own);
    return may_start;
}
