/* A package's programs. Each is copied to a folder of its own, with the files that go with it. */
#include "package/parts.h"

#include "base/directory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/contents.h"
#include "io/output_file.h"
#include "judge/helper_source.h"
#include "judge/languages.h"
#include "judge/words.h"

#include <errno.h>
#include <unistd.h>

typedef struct copier {
    gb_package *package;
    const char *folder;
    gb_buffer paths;          /* of the copies */
    const char *entry;        /* as the package names it, or NULL */
    const gb_entry *outsider; /* a source that is not the package's, or NULL */
    gb_error *error;
} copier;

/* A later copy takes the place of an earlier one. */
static bool copy_file(copier *self, const gb_entry *file, const char *name) {
    const char *path = gb_package_text(self->package, "%s/%s", self->folder, name);
    gb_buffer text = {0};
    gb_sink sink = {0};
    if (unlink(path) != 0)
        gb_package_list(self->package, &self->paths, &path, sizeof path);
    bool copied =
        (!self->package->lacks_memory || gb_fail_memory(self->error)) &&
        gb_package_load(file, GB_SOURCE_STORED, &text, self->error) &&
        (file == self->outsider ||
         gb_package_put_in_constants(self->package, &text, self->error)) &&
        gb_write_file(&sink, path, &(gb_file_options){0}, gb_buffer_content(&text), self->error) &&
        (!file->executable || chmod(path, 0700) == 0 ||
         gb_fail_errno(self->error, errno, "%s", path));
    gb_sink_free(&sink);
    gb_buffer_free(&text);
    return copied;
}

static bool copy(copier *self, const char *name) {
    const gb_entry *file = gb_package_file(self->package, name);
    if (file)
        return copy_file(self, file, name + gb_layout_of(name).base);
    bool copied = true;
    for (size_t i = 0; copied && (file = gb_package_file_at(self->package, i)); i++) {
        const char *each = gb_package_name(self->package, file);
        if (gb_has_prefix(each, name) && each[strlen(name)] == '/')
            copied = copy_file(self, file, each + strlen(name) + 1);
    }
    return copied;
}

static int rank_of(const char *path, bool is_submission) {
    static const char *const entries[] = {"/__main__.py", "/main.py", "/Main.java", "/main.rs"};
    if (!is_submission && (gb_has_suffix(path, "/build") || gb_has_suffix(path, "/run")))
        return 6;
    for (size_t i = 0; i < GB_COUNT(entries); i++)
        if (gb_has_suffix(path, entries[i]))
            return 5;
    const gb_language *language = gb_language_of(path);
    if (!language)
        return !gb_has_suffix(path, ".h") && !gb_layout_is_document(path);
    /* C and C++ sources are all built together, and by the C++ compiler if one needs it. */
    return language->dialect ? 3 + (language->dialect[1] != '\0') : 3 - gb_is_used_beside(path);
}

static const char *find_entry(const copier *self, bool is_submission) {
    gb_strings paths = gb_names_in(&self->paths);
    const char *best = NULL;
    for (size_t i = 0; self->entry && i < paths.count; i++)
        if (strcmp(paths.items[i] + strlen(self->folder) + 1, self->entry) == 0)
            return paths.items[i];
    for (size_t i = 0; i < paths.count; i++)
        if (!best || rank_of(paths.items[i], is_submission) > rank_of(best, is_submission))
            best = paths.items[i];
    return best;
}

static const char *included_folder(gb_package *package, const char *entry) {
    static const char *const codes[][2] = {
        {"cc", "c"}, {"c++", "cpp"}, {"python3", "python3"}, {"javac", "java"}, {"rustc", "rust"}};
    const gb_language *language = gb_language_of(entry);
    const char *code = "default";
    for (size_t i = 0; language && i < GB_COUNT(codes); i++)
        if (!strcmp(language->compiler, codes[i][0]) &&
            gb_package_has_folder(package, gb_package_text(package, "include/%s/", codes[i][1])))
            code = codes[i][1];
    return gb_package_text(package, "include/%s", code);
}

/* They may bring a driver, from which the program then starts. */
static bool copy_included(copier *self, const char **entry) {
    size_t own = gb_names_in(&self->paths).count;
    if (!copy(self, included_folder(self->package, *entry)))
        return false;
    gb_strings paths = gb_names_in(&self->paths);
    for (size_t i = own; i < paths.count; i++)
        if (!gb_layout_is_source(paths.items[i]))
            gb_package_remark(
                self->package,
                "included files lie beside the sources, not in the working directory");
    *entry = find_entry(self, true);
    return true;
}

static bool is_built_with(const char *path, const char *entry) {
    const gb_language *language = gb_language_of(path), *first = gb_language_of(entry);
    return language && first &&
           (first->dialect ? language->dialect != NULL
                           : language == first && !strcmp(first->compiler, "javac"));
}

static const char *further_sources(copier *self, const char *entry) {
    gb_strings paths = gb_names_in(&self->paths);
    gb_buffer words = {0};
    for (size_t i = 0; !self->package->is_polygon && i < paths.count; i++)
        if (paths.items[i] != entry && is_built_with(paths.items[i], entry))
            gb_add_word(&words, paths.items[i]);
    gb_end_word(&words);
    return gb_package_keep(self->package, &words);
}

static bool make_folder(copier *self) {
    gb_package *package = self->package;
    if (!package->scratch && !(package->scratch = gb_make_scratch_directory(self->error)))
        return false;
    self->folder = gb_package_text(package, "%s/%u", package->scratch, package->copies++);
    return true;
}

bool gb_package_add_program(gb_package *package, const char *name, bool is_submission,
                            gb_programs *programs, gb_error *error) {
    copier self = {package, .entry = gb_package_entry_of(package, name), .error = error};
    bool fine = make_folder(&self) && copy(&self, name);
    const char *entry = find_entry(&self, is_submission);
    fine = fine && (entry || gb_fail(error, GB_ERROR_CONTENT, "the package lacks %s", name));
    fine = fine && (!is_submission || package->is_polygon || copy_included(&self, &entry));
    gb_strings resources = gb_names_in(&package->resources);
    for (size_t i = 0; fine && i < resources.count; i++)
        fine = strcmp(resources.items[i] + gb_layout_of(resources.items[i]).base,
                      name + gb_layout_of(name).base) == 0 ||
               copy(&self, resources.items[i]);
    fine =
        fine && gb_programs_add_copy(programs, name, entry, further_sources(&self, entry), error);
    gb_buffer_free(&self.paths);
    return fine && (!package->lacks_memory || gb_fail_memory(error));
}

static bool include_in(gb_package *package, gb_program *solution, gb_error *error) {
    const char *entry = solution->path;
    copier self = {package, .outsider = &(gb_entry){.path = entry, .label = entry}, .error = error};
    bool fine = make_folder(&self) &&
                copy_file(&self, self.outsider, entry + gb_layout_of(entry).base) &&
                copy_included(&self, &entry);
    if (fine) {
        solution->file = entry;
        solution->language = gb_language_of(entry);
        solution->more_sources = further_sources(&self, entry);
    }
    gb_buffer_free(&self.paths);
    return fine && (!package->lacks_memory || gb_fail_memory(error));
}

bool gb_package_include(gb_package *package, gb_programs *solutions, gb_error *error) {
    if (package->is_polygon || !gb_package_has_folder(package, "include/"))
        return true;
    for (gb_program *each = solutions->items; each < solutions->items + solutions->count; each++)
        if (!each->language)
            gb_package_remark(package, "include/ is given only to sources that gridbatch builds");
        else if (gb_package_has_folder(
                     package,
                     gb_package_text(package, "%s/", included_folder(package, each->path))) &&
                 !include_in(package, each, error))
            return false;
    return true;
}

bool gb_package_redirect(const gb_package *package, gb_programs *solutions, gb_error *error) {
    /* A death by SIGABRT, SIGBUS, SIGFPE, SIGSEGV or SIGXFSZ is passed on, for the verdict. */
    static const char script[] = "in=$1 out=$2; shift 2\n"
                                 "if [ -n \"$in\" ]; then cat >\"./$in\"; exec </dev/null; fi\n"
                                 "[ -n \"$out\" ] || exec \"$@\"\n"
                                 "\"$@\" >/dev/null || { s=$?; case $s in 134|135|136|139|153) "
                                 "kill -$((s - 128)) $$;; esac; exit $s; }\n"
                                 "[ ! -f \"./$out\" ] || exec cat \"./$out\"";
    for (size_t i = 0; (package->input_file || package->output_file) && i < solutions->count; i++) {
        gb_buffer *own = &solutions->items[i].words, words = {0};
        if (!own->size)
            continue;
        const char *first[] = {"/bin/sh",           "-c", script, "sh", package->input_file,
                               package->output_file};
        for (size_t at = 0; at < GB_COUNT(first); at++)
            gb_add_word(&words, first[at] ? first[at] : "");
        gb_buffer_append(&words, own->data, own->size);
        gb_buffer_free(own);
        *own = words;
        if (words.failed)
            return gb_fail_memory(error);
    }
    return true;
}
