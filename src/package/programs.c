/* A package's programs. Each is copied to a folder of its own, with the files that go with it. */
#include "package/parts.h"

#include "base/directory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/contents.h"
#include "io/output_file.h"
#include "judge/languages.h"
#include "judge/words.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct copier {
    gb_package *package;
    const char *folder;
    gb_buffer paths;                 /* of the copies */
    const gb_submission *submission; /* NULL for the checker */
    uint64_t bytes;                  /* copied so far */
    const char *outsider;            /* the source, if it is not the package's */
    gb_error *error;
} copier;

/* A later copy takes the place of an earlier one. */
static bool copy_file(copier *self, const gb_entry *file, const char *name, bool is_packages) {
    const char *path = gb_package_text(self->package, "%s/%s", self->folder, name);
    gb_buffer text = {0};
    if (unlink(path) != 0)
        gb_package_list(self->package, &self->paths, &path, sizeof path);
    bool copied =
        (!self->package->lacks_memory || gb_fail_memory(self->error)) &&
        gb_package_load(file, GB_SOURCE_STORED, &text, self->error) &&
        (!is_packages || gb_package_put_in_constants(self->package, &text, self->error)) &&
        gb_write_file(NULL, path, &(gb_file_options){0}, gb_buffer_content(&text), self->error) &&
        (!file->executable || chmod(path, 0700) == 0 ||
         gb_fail_errno(self->error, errno, "%s", path));
    self->bytes += text.size;
    gb_buffer_free(&text);
    return copied;
}

static bool copy(copier *self, const char *name) {
    const gb_entry *file = gb_package_file(self->package, name);
    if (file)
        return copy_file(self, file, name + gb_layout_of(name).base, true);
    bool copied = true;
    for (size_t at = 0; copied && (file = gb_package_next_in(self->package, name, &at));)
        copied =
            copy_file(self, file, gb_package_name(self->package, file) + strlen(name) + 1, true);
    return copied;
}

static int rank_of(const copier *self, const char *path) {
    static const char *const entries[] = {"/__main__.py", "/main.py", "/Main.java", "/main.rs"};
    if (!self->submission && (gb_has_suffix(path, "/build") || gb_has_suffix(path, "/run")))
        return 7;
    for (size_t i = 0; i < GB_COUNT(entries); i++)
        if (gb_has_suffix(path, entries[i]))
            return 6;
    const gb_language *language = gb_language_of(path);
    if (!language)
        return !gb_kattis_is_source(self->package, path)
                   ? 0
                   : 1 + gb_has_prefix(path + gb_layout_of(path).base, "main.");
    /* C and C++ sources are all built together, and by the C++ compiler if one needs it. */
    if (language->dialect)
        return 4 + (language->dialect[1] != '\0');
    return gb_may_start(path) ? 4 - gb_is_used_beside(path) : 2;
}

static bool share_language(const char *path, const char *other) {
    const gb_language *one = gb_language_of(path), *two = gb_language_of(other);
    return one == two || (one && two && one->dialect && two->dialect);
}

/* The copy that `entrypoint` names, or NULL. For Java it names a class, which may lie in any file.
 */
static const char *named_entry(const copier *self) {
    const char *name = self->submission ? self->submission->entry : NULL, *java = NULL;
    gb_strings paths = gb_names_in(&self->paths);
    for (size_t i = 0; name && i < paths.count; i++) {
        if (strcmp(paths.items[i] + strlen(self->folder) + 1, name) == 0)
            return paths.items[i];
        if (gb_has_suffix(paths.items[i], ".java") && !gb_has_suffix(name, ".java"))
            java = paths.items[i];
    }
    return java;
}

/* Among the files in the language of `like`, unless that is NULL. */
static const char *find_entry(const copier *self, const char *like) {
    const char *best = named_entry(self);
    if (best)
        return best;
    gb_strings paths = gb_names_in(&self->paths);
    for (size_t i = 0; i < paths.count; i++)
        if ((!like || share_language(paths.items[i], like)) &&
            (!best || rank_of(self, paths.items[i]) > rank_of(self, best)))
            best = paths.items[i];
    return best;
}

/* The format's code for it, or NULL. */
static const char *language_of(const copier *self, const char *entry) {
    return self->submission->language ? self->submission->language
                                      : gb_kattis_language_of(gb_extension_of(entry));
}

static const char *included_folder(const copier *self, const char *entry) {
    const char *code = language_of(self, entry);
    return code && gb_package_has_folder(self->package,
                                         gb_package_text(self->package, "include/%s/", code))
               ? gb_package_text(self->package, "include/%s", code)
               : "include/default";
}

/* They may bring a driver, from which the program then starts. */
static bool copy_included(copier *self, const char **entry) {
    size_t own = gb_names_in(&self->paths).count;
    if (!copy(self, included_folder(self, *entry)))
        return false;
    gb_strings paths = gb_names_in(&self->paths);
    *entry = find_entry(self, *entry);
    for (size_t i = own; i < paths.count; i++)
        if (paths.items[i] == *entry)
            gb_package_remark(self->package, "the included %s starts the program",
                              *entry + strlen(self->folder) + 1);
    return true;
}

/* From here on its extension tells the language that submissions.yaml names. */
static bool rename_for_language(copier *self, const char **entry) {
    const char *language = self->submission->language;
    const char *extension = language ? gb_kattis_extension_of(language) : NULL,
               *now = gb_kattis_language_of(gb_extension_of(*entry));
    if (!language || (now && !strcmp(now, gb_kattis_language_of(extension))))
        return true;
    const char *old = *entry, **paths = (const char **)(void *)self->paths.data;
    while (*paths != old)
        paths++;
    *paths = *entry = gb_package_text(self->package, "%s%s", old, extension);
    return rename(old, *entry) == 0 || gb_fail_errno(self->error, errno, "%s", old);
}

/* Other languages find their sources by themselves. */
static bool needs_all_sources(const gb_language *language) {
    return language && (language->dialect || !strcmp(language->compiler, "javac"));
}

static const char *further_sources(copier *self, const char *entry) {
    gb_strings paths = gb_names_in(&self->paths);
    gb_buffer words = {0};
    for (size_t i = 0; !self->package->is_polygon && i < paths.count; i++)
        if (paths.items[i] != entry && needs_all_sources(gb_language_of(entry)) &&
            share_language(paths.items[i], entry))
            gb_add_word(&words, paths.items[i]);
    if (self->outsider && gb_language_of(entry) && gb_language_of(entry)->dialect) {
        gb_format_word(&words, "-iquote%.*s.", (int)gb_layout_of(self->outsider).base,
                       self->outsider);
    }
    gb_add_word(&words, "");
    return gb_package_keep(self->package, &words);
}

static bool make_folder(copier *self) {
    gb_package *package = self->package;
    if (!package->scratch && !(package->scratch = gb_make_scratch_directory(self->error)))
        return false;
    self->folder = gb_package_text(package, "%s/%u", package->scratch, package->copies++);
    return true;
}

static void give_folder(const copier *self, gb_program *program) {
    program->folder = self->folder;
    gb_strings paths = gb_names_in(&self->paths);
    bool has_data = false;
    for (size_t i = 0; self->submission && !self->package->is_polygon && i < paths.count; i++)
        has_data |= !gb_layout_is_source(paths.items[i]);
    if (has_data)
        gb_package_list(self->package, &self->package->data_folders, &self->folder,
                        sizeof self->folder);
}

/* The program's own files. Gives the one that starts it, or NULL. */
static const char *copy_program(copier *self, const char *name) {
    if (!make_folder(self) || !copy(self, name))
        return NULL;
    const char *entry = find_entry(self, NULL);
    if (!entry)
        (void)gb_fail(self->error, GB_ERROR_CONTENT, "the package lacks %s", name);
    return entry;
}

static bool copy_resources(copier *self, const char *program) {
    gb_strings resources = gb_names_in(&self->package->resources);
    for (size_t i = 0; i < resources.count; i++)
        if (strcmp(resources.items[i] + gb_layout_of(resources.items[i]).base,
                   program + gb_layout_of(program).base) != 0 &&
            !copy(self, resources.items[i]))
            return false;
    return true;
}

static bool add_copy(copier *self, const char *name, const char *entry, gb_programs *programs) {
    if (!gb_programs_add_copy(programs, name, entry, further_sources(self, entry), self->error))
        return false;
    give_folder(self, &programs->items[programs->count - 1]);
    return true;
}

static bool finish(copier *self, bool fine) {
    gb_buffer_free(&self->paths);
    return fine && (!self->package->lacks_memory || gb_fail_memory(self->error));
}

bool gb_package_add_checker(gb_package *package, gb_programs *checkers, gb_error *error) {
    package->checker_at = checkers->count;
    copier self = {.package = package, .error = error};
    const char *name = package->checker, *entry = copy_program(&self, name);
    if (!finish(&self,
                entry && copy_resources(&self, name) && add_copy(&self, name, entry, checkers)))
        return false;
    package->asked = (gb_checker){
        .protocol = gb_protocol_find(package->is_polygon ? "testlib" : "kattis", error),
        .limits = &package->checker_limits,
        .protocol_named = true};
    return true;
}

static void prefer_pypy(gb_package *package, gb_program *program) {
    if (program->language != gb_language_of(".py"))
        return;
    gb_buffer found = {0};
    gb_error absent;
    package->lacks_pypy = !gb_add_executable(&found, gb_pypy.compiler, &absent);
    gb_buffer_free(&found);
    if (package->lacks_pypy)
        return;
    program->language = &gb_pypy;
    gb_package_remark(package, "Python runs with PyPy");
}

static void limit_code(gb_package *package, gb_program *program, uint64_t bytes) {
    if (!package->code_bytes || bytes <= package->code_bytes)
        return;
    free(program->message);
    program->message =
        gb_sprintf("%s has %" PRIu64 " bytes, and the package allows %" PRIu64 " of code",
                   program->path, bytes, package->code_bytes);
    program->status = GB_STATUS_COMPILE_ERROR;
    program->language = NULL;
    package->lacks_memory |= !program->message;
}

static bool add_kattis_submission(copier *self, const char *entry, gb_programs *programs) {
    const gb_submission *submission = self->submission;
    uint64_t own_bytes = self->bytes;
    if (!copy_included(self, &entry))
        return false;
    if (submission->entry && !named_entry(self))
        return gb_fail(self->error, GB_ERROR_CONTENT,
                       "%s lacks %s, its entrypoint in submissions.yaml", submission->name,
                       submission->entry);
    bool names_class =
        submission->entry && strcmp(entry + strlen(self->folder) + 1, submission->entry) != 0;
    if (!rename_for_language(self, &entry) || !add_copy(self, submission->name, entry, programs))
        return false;
    gb_program *program = &programs->items[programs->count - 1];
    program->main_class = names_class ? submission->entry : NULL;
    if (!submission->language || strcmp(submission->language, "python3numpy") != 0)
        prefer_pypy(self->package, program);
    limit_code(self->package, program, own_bytes);
    return true;
}

bool gb_package_add_submission(gb_package *package, const gb_submission *submission,
                               gb_programs *programs, gb_error *error) {
    copier self = {.package = package, .submission = submission, .error = error};
    const char *name = submission->name, *entry = copy_program(&self, name);
    if (entry && package->is_polygon)
        return finish(&self, copy_resources(&self, name) && add_copy(&self, name, entry, programs));
    return finish(&self, entry && add_kattis_submission(&self, entry, programs));
}

const gb_submission *gb_submission_at(const gb_package *package, size_t index) {
    return index < package->submissions.size / sizeof(gb_submission)
               ? (const gb_submission *)(const void *)package->submissions.data + index
               : NULL;
}

bool gb_package_add_submissions(gb_package *package, gb_programs *programs, gb_error *error) {
    const gb_submission *submission;
    for (size_t i = 0; (submission = gb_submission_at(package, i)); i++)
        if (!gb_package_add_submission(package, submission, programs, error))
            return false;
    return true;
}

static bool copy_from_outside(copier *self, const char *path) {
    return copy_file(self, &(gb_entry){.path = path, .label = path}, path + gb_layout_of(path).base,
                     false);
}

/* The C compiler is told where to look for them instead. */
static bool copy_helpers(copier *self) {
    gb_package *package = self->package;
    const char *folder =
        gb_package_text(package, "%.*s./", (int)gb_layout_of(self->outsider).base, self->outsider);
    const gb_language *language = gb_language_of(self->outsider);
    DIR *stream = language && !language->dialect ? opendir(folder) : NULL;
    bool fine = true;
    for (const struct dirent *item; fine && stream && (item = readdir(stream));) {
        const char *path = gb_package_text(package, "%s%s", folder, item->d_name);
        fine = !share_language(path, self->outsider) || !gb_is_helper(path) ||
               copy_from_outside(self, path);
    }
    if (stream)
        closedir(stream);
    return fine;
}

static bool include_in_source(copier *self, gb_program *solution) {
    const char *entry = solution->path;
    const char *namesake = gb_package_text(self->package, "%s/%s", included_folder(self, entry),
                                           entry + gb_layout_of(entry).base);
    if (gb_package_file(self->package, namesake))
        return gb_fail(self->error, GB_ERROR_USAGE,
                       "%s would be replaced by the package's %s; give it another name", entry,
                       namesake);
    if (!copy_from_outside(self, entry) || !copy_helpers(self) || !copy_included(self, &entry))
        return false;
    solution->file = entry;
    if (solution->interpreted) {
        /* Its last word is the source. */
        gb_buffer *words = &solution->words;
        words->size =
            (size_t)((char *)memrchr(words->data, '\0', words->size - 1) + 1 - words->data);
        gb_add_word(words, entry);
        return !words->failed || gb_fail_memory(self->error);
    }
    solution->language = gb_language_of(entry);
    solution->more_sources = further_sources(self, entry);
    return true;
}

static bool is_source(const gb_program *solution) {
    return !solution->is_command && (solution->language || solution->interpreted);
}

static bool include_in(gb_package *package, gb_program *solution, gb_error *error) {
    copier self = {.package = package,
                   .submission = &(gb_submission){.name = solution->path},
                   .outsider = solution->path,
                   .error = error};
    const char *included = included_folder(&self, solution->path);
    if (!gb_package_has_folder(package, gb_package_text(package, "%s/", included)))
        return true;
    bool fine = make_folder(&self) &&
                (is_source(solution) ? include_in_source(&self, solution) : copy(&self, included));
    if (fine)
        give_folder(&self, solution);
    return finish(&self, fine);
}

bool gb_package_has_includes(const gb_package *package) {
    return !package->is_polygon && gb_package_has_folder(package, "include/");
}

bool gb_package_adopt(gb_package *package, gb_programs *solutions, gb_error *error) {
    for (size_t i = 0; !package->is_polygon && i < solutions->count; i++) {
        gb_program *each = &solutions->items[i];
        if (!is_source(each) && gb_package_has_includes(package))
            gb_package_remark(package, "included sources do not join a command or an executable");
        if (!include_in(package, each, error))
            return false;
        prefer_pypy(package, each);
        struct stat status;
        if (is_source(each) && stat(each->path, &status) == 0)
            limit_code(package, each, (uint64_t)status.st_size);
    }
    return !package->lacks_memory || gb_fail_memory(error);
}
