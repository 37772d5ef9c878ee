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

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

typedef struct copier {
    gb_package *package;
    const char *folder;
    gb_buffer paths;      /* of the copies */
    const char *entry;    /* as the package names it, or NULL */
    const char *outsider; /* the source, if it is not the package's */
    gb_error *error;
} copier;

/* A later copy takes the place of an earlier one. */
static bool copy_file(copier *self, const gb_entry *file, const char *name, bool is_packages) {
    const char *path = gb_package_text(self->package, "%s/%s", self->folder, name);
    gb_buffer text = {0};
    gb_sink sink = {0};
    if (unlink(path) != 0)
        gb_package_list(self->package, &self->paths, &path, sizeof path);
    bool copied =
        (!self->package->lacks_memory || gb_fail_memory(self->error)) &&
        gb_package_load(file, GB_SOURCE_STORED, &text, self->error) &&
        (!is_packages || gb_package_put_in_constants(self->package, &text, self->error)) &&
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
        return copy_file(self, file, name + gb_layout_of(name).base, true);
    bool copied = true;
    for (size_t i = 0; copied && (file = gb_package_file_at(self->package, i)); i++) {
        const char *each = gb_package_name(self->package, file);
        if (gb_has_prefix(each, name) && each[strlen(name)] == '/')
            copied = copy_file(self, file, each + strlen(name) + 1, true);
    }
    return copied;
}

static int rank_of(const char *path, bool is_submission) {
    static const char *const entries[] = {"/__main__.py", "/main.py", "/Main.java", "/main.rs"};
    if (!is_submission && (gb_has_suffix(path, "/build") || gb_has_suffix(path, "/run")))
        return 7;
    for (size_t i = 0; i < GB_COUNT(entries); i++)
        if (gb_has_suffix(path, entries[i]))
            return 6;
    const gb_language *language = gb_language_of(path);
    if (!language)
        return !gb_has_suffix(path, ".h") && !gb_layout_is_document(path);
    /* C and C++ sources are all built together, and by the C++ compiler if one needs it. */
    if (language->dialect)
        return 4 + (language->dialect[1] != '\0');
    return gb_may_start(path) ? 4 - gb_is_used_beside(path) : 2;
}

static bool share_language(const char *path, const char *other) {
    const gb_language *one = gb_language_of(path), *two = gb_language_of(other);
    return one == two || (one && two && one->dialect && two->dialect);
}

/* Among the files in the language of `like`, unless that is NULL. */
static const char *find_entry(const copier *self, bool is_submission, const char *like) {
    gb_strings paths = gb_names_in(&self->paths);
    const char *best = NULL;
    for (size_t i = 0; self->entry && i < paths.count; i++)
        if (strcmp(paths.items[i] + strlen(self->folder) + 1, self->entry) == 0)
            return paths.items[i];
    for (size_t i = 0; i < paths.count; i++)
        if ((!like || share_language(paths.items[i], like)) &&
            (!best || rank_of(paths.items[i], is_submission) > rank_of(best, is_submission)))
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
    gb_package *package = self->package;
    gb_strings paths = gb_names_in(&self->paths);
    *entry = find_entry(self, true, *entry);
    for (size_t i = own; i < paths.count; i++)
        if (paths.items[i] == *entry)
            gb_package_remark(package,
                              gb_package_text(package, "the included %s starts the program",
                                              *entry + strlen(self->folder) + 1));
        else if (!gb_layout_is_source(paths.items[i]))
            gb_package_remark(
                package, "included files lie beside the sources, not in the working directory");
    return true;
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
    if (self->outsider && gb_language_of(entry)->dialect) {
        gb_buffer_printf(&words, "-iquote%.*s.", (int)gb_layout_of(self->outsider).base,
                         self->outsider);
        gb_end_word(&words);
    }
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
    const char *entry = find_entry(&self, is_submission, NULL);
    fine = fine && (entry || gb_fail(error, GB_ERROR_CONTENT, "the package lacks %s", name));
    fine = fine && (!is_submission || package->is_polygon || copy_included(&self, &entry));
    gb_strings resources = gb_names_in(&package->resources);
    for (size_t i = 0; fine && i < resources.count; i++)
        fine = strcmp(resources.items[i] + gb_layout_of(resources.items[i]).base,
                      name + gb_layout_of(name).base) == 0 ||
               copy(&self, resources.items[i]);
    fine =
        fine && gb_programs_add_copy(programs, name, entry, further_sources(&self, entry), error);
    if (fine)
        programs->items[programs->count - 1].folder = self.folder;
    gb_buffer_free(&self.paths);
    return fine && (!package->lacks_memory || gb_fail_memory(error));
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
    DIR *stream = gb_language_of(self->outsider)->dialect ? NULL : opendir(folder);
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

static bool include_in(gb_package *package, gb_program *solution, gb_error *error) {
    const char *entry = solution->path;
    const char *namesake = gb_package_text(package, "%s/%s", included_folder(package, entry),
                                           entry + gb_layout_of(entry).base);
    if (gb_package_file(package, namesake))
        return gb_fail(error, GB_ERROR_USAGE,
                       "%s would be replaced by the package's %s; give it another name", entry,
                       namesake);
    copier self = {package, .outsider = entry, .error = error};
    bool fine = make_folder(&self) && copy_from_outside(&self, entry) && copy_helpers(&self) &&
                copy_included(&self, &entry);
    if (fine) {
        solution->file = entry;
        solution->folder = self.folder;
        solution->language = gb_language_of(entry);
        solution->more_sources = further_sources(&self, entry);
    }
    gb_buffer_free(&self.paths);
    return fine && (!package->lacks_memory || gb_fail_memory(error));
}

bool gb_package_has_includes(const gb_package *package) {
    return !package->is_polygon && gb_package_has_folder(package, "include/");
}

bool gb_package_include(gb_package *package, gb_programs *solutions, gb_error *error) {
    if (!gb_package_has_includes(package))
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
