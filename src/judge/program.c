#include "judge/program.h"

#include "base/text.h"
#include "judge/languages.h"
#include "judge/words.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static gb_program *append(gb_programs *programs, const char *path, gb_error *error) {
    gb_program *items = realloc(programs->items, (programs->count + 1) * sizeof *items);
    if (items)
        programs->items = items;
    char *copy = items ? strdup(path) : NULL;
    if (!copy) {
        (void)gb_fail_memory(error);
        return NULL;
    }
    items[programs->count] = (gb_program){.path = copy};
    return &items[programs->count++];
}

const char *gb_interpreter_of(gb_strings interpreters, const char *extension) {
    for (size_t i = interpreters.count; *extension && i--;) {
        const char *entry = interpreters.items[i];
        entry += *entry == '.';
        size_t size = strlen(extension + 1);
        if (strncasecmp(entry, extension + 1, size) == 0 && entry[size] == '=')
            return entry + size + 1;
    }
    return NULL;
}

static bool add_interpreter(gb_buffer *words, const char *command, gb_error *error) {
    command += strspn(command, " \t");
    size_t size = strcspn(command, " \t");
    char *name = strndup(command, size);
    bool found = name ? gb_add_executable(words, name, error) : gb_fail_memory(error);
    gb_add_words(words, command + size);
    free(name);
    return found;
}

/* It gets a row that says so, or its author would seem never to have submitted. */
static bool add_unrunnable(gb_programs *programs, const char *path, const char *file,
                           gb_error *error) {
    gb_program *program = append(programs, path, error);
    if (!program)
        return false;
    const char *extension = gb_extension_of(file);
    program->is_users_file = path == file;
    program->status = GB_STATUS_ERROR;
    program->message =
        gb_sprintf("%s is in %s that gridbatch cannot run; add it with --language %s=COMMAND", path,
                   strcmp(extension, ".py2") ? "a language" : "Python 2, a language",
                   *extension ? extension + 1 : "EXT");
    return true;
}

bool gb_programs_add_file(gb_programs *programs, const char *path, gb_error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return gb_fail_errno(error, errno, "%s", path);
    const char *extension = gb_extension_of(path),
               *interpreter = gb_interpreter_of(programs->interpreters, extension);
    const gb_language *language = interpreter ? NULL : gb_language_of(extension);
    bool is_python2 = !interpreter && strcmp(extension, ".py2") == 0;
    if (!S_ISREG(status.st_mode) ||
        (!language && !interpreter && !is_python2 && access(path, X_OK) != 0))
        return gb_fail(
            error, GB_ERROR_USAGE,
            "%s: neither an executable nor a C, C++, Python, Java or Rust source%s", path,
            gb_layout_is_source(path) ? "; name its interpreter with --language EXT=COMMAND" : "");
    for (size_t i = 0; i < programs->count; i++)
        if (strcmp(programs->items[i].path, path) == 0)
            return true;
    if (is_python2)
        return add_unrunnable(programs, path, path, error);
    gb_program *program = append(programs, path, error);
    if (!program)
        return false;
    program->language = language;
    program->is_users_file = true;
    program->interpreted = interpreter;
    return language || ((!interpreter || add_interpreter(&program->words, interpreter, error)) &&
                        gb_add_absolute_path(&program->words, path, error));
}

bool gb_programs_add_copy(gb_programs *programs, const char *name, const char *file,
                          const char *more_sources, gb_error *error) {
    const char *extension = gb_extension_of(file),
               *interpreter = gb_interpreter_of(programs->interpreters, extension);
    const gb_language *language = interpreter ? NULL
                                  : gb_has_suffix(file, "/run") || gb_has_suffix(file, "/build")
                                      ? &gb_scripts
                                      : gb_language_of(extension);
    if (!interpreter && !language)
        return add_unrunnable(programs, name, file, error);
    gb_program *program = append(programs, name, error);
    if (!program)
        return false;
    program->file = file;
    program->more_sources = more_sources;
    program->language = language;
    program->interpreted = interpreter;
    return language || (add_interpreter(&program->words, interpreter, error) &&
                        gb_add_absolute_path(&program->words, file, error));
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "__MACOSX") != 0 &&
           strcmp(entry->d_name, "__pycache__") != 0;
}

static int order_entries(const struct dirent **one, const struct dirent **other) {
    return gb_natural_order((*one)->d_name, (*other)->d_name);
}

static bool add_directory(gb_programs *programs, const char *path, gb_error *error);

/* Links to directories are not followed, so there are no loops. */
static bool add_entry(gb_programs *programs, const char *path, gb_error *error) {
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return add_directory(programs, path, error);
    if (gb_has_suffix(path, ".h") || gb_has_suffix(path, ".hpp"))
        return true;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode) && !gb_is_helper(path);
    if (is_file &&
        (gb_language_of(path) || gb_interpreter_of(programs->interpreters, gb_extension_of(path))))
        return gb_programs_add_file(programs, path, error);
    if (is_file && gb_layout_is_source(path))
        return add_unrunnable(programs, path, path, error);
    gb_add_word(&programs->passed_over, path);
    return !programs->passed_over.failed || gb_fail_memory(error);
}

static bool add_directory(gb_programs *programs, const char *path, gb_error *error) {
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, order_entries);
    if (count < 0)
        return gb_fail_errno(error, errno, "%s: cannot read the directory", path);
    bool added = true;
    for (int i = 0; i < count; i++) {
        char *inner =
            gb_sprintf("%s%s%s", path, gb_has_suffix(path, "/") ? "" : "/", entries[i]->d_name);
        added = added && (inner ? add_entry(programs, inner, error) : gb_fail_memory(error));
        free(inner);
        free(entries[i]);
    }
    free(entries);
    return added;
}

bool gb_programs_add(gb_programs *programs, const char *path, gb_error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return gb_programs_add_file(programs, path, error);
    return add_directory(programs, path, error) &&
           (programs->count || gb_fail(error, GB_ERROR_USAGE,
                                       "%s: holds no C, C++, Python, Java or Rust source", path));
}

bool gb_programs_add_command(gb_programs *programs, const char *const *typed, gb_error *error) {
    gb_buffer name = {0};
    for (size_t i = 0; typed[i]; i++)
        gb_buffer_printf(&name, "%s%s", i ? " " : "", typed[i]);
    bool named = (name.data && !name.failed) || gb_fail_memory(error);
    gb_program *program = named ? append(programs, name.data, error) : NULL;
    gb_buffer_free(&name);
    if (program)
        program->is_command = program->interpreted = true;
    return program && gb_add_typed_command(&program->words, typed, error);
}

void gb_programs_free(gb_programs *programs) {
    for (size_t i = 0; i < programs->count; i++) {
        free(programs->items[i].path);
        free(programs->items[i].message);
        gb_buffer_free(&programs->items[i].words);
        gb_buffer_free(&programs->items[i].grants);
    }
    free(programs->items);
    gb_buffer_free(&programs->passed_over);
    gb_runner_free(programs->directory_owner);
    *programs = (gb_programs){0};
}
