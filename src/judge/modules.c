/* A program's modules are the files of code that it names, and those that they name.
 *
 * No language is parsed: a file counts if its name, up to the first dot, is a word of the text, and
 * a folder that is named is searched likewise. That finds a little more than is used, and never a
 * case, an output or a private document, even where those lie in the same folder. */
#include "judge/reach.h"

#include "base/digest.h"
#include "base/directory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/contents.h"
#include "judge/languages.h"
#include "judge/words.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_TEXT_BYTES = 64 << 20,
    MOST_MODULES = 1000,
    MOST_DEPTH = 8,
    MOST_STEPS_UP = 3
};

/* The files of one family use one another. Scripts and other languages may use any code. */
typedef enum family {
    C,
    PYTHON,
    JAVA,
    RUST,
    BINARY,
    ANY
} family;

static const char *const extensions[ANY] = {
    [C] = ".c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .h++ .inc .inl .ipp .tcc .tpp .def ",
    [PYTHON] = ".py .py2 .py3 .pyc ",
    [JAVA] = ".java .class .jar ",
    [RUST] = ".rs ",
    [BINARY] = ".so "};

typedef struct search {
    gb_reach *reach;
    char folder[PATH_MAX]; /* where the program's file lies */
    const char *extension; /* its own, which may be one of --language */
    gb_buffer seen;        /* as words */
    size_t count;          /* of its modules */
} search;

/* A file that names others. */
typedef struct user {
    gb_buffer text;
    family family;
    gb_buffer searched; /* folders, as words */
} user;

static const char *extension_of(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return strstr(name, ".so.") ? ".so" : dot ? dot : "";
}

static family family_of(const char *path) {
    const char *extension = extension_of(path);
    for (family each = 0; *extension && each < ANY; each++)
        for (const char *at = extensions[each]; (at = strcasestr(at, extension)); at++)
            if (at[strlen(extension)] == ' ')
                return each;
    return ANY;
}

/* Where the name does not tell, as for an executable or one of C++'s bare headers. */
static family family_by_start(const char *text) {
    if (gb_has_prefix(text, "\177ELF"))
        return BINARY;
    return gb_has_prefix(text, "#include") || gb_has_prefix(text, "#pragma") ||
                   gb_has_prefix(text, "#if")
               ? C
               : ANY;
}

static family family_of_text(const char *path, const char *text) {
    return family_of(path) != ANY ? family_of(path) : family_by_start(text);
}

static bool could_answer(const char *path, const char *text) {
    bool is_header = family_of_text(path, text) == C && !gb_language_of(path);
    return !is_header && gb_may_answer(path, text);
}

static bool is_code(const search *self, const char *path, const char *text) {
    const char *extension = extension_of(path);
    return family_of(path) != ANY || gb_layout_is_source(path) ||
           (*extension && strcmp(extension, self->extension) == 0) ||
           family_by_start(text) != ANY || gb_has_prefix(text, "#!");
}

static bool may_use(family one, family other) {
    return one == ANY || one == other || (other == BINARY && one != C && one != RUST);
}

static bool is_name_part(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

/* In a class file, any byte may come before a name. */
static bool names(const user *by, const char *name) {
    size_t size = strcspn(name, ".");
    const char *start = by->text.data, *end = start + by->text.size;
    for (const char *at = start; size && (at = memmem(at, (size_t)(end - at), name, size)); at++)
        if (!is_name_part(at[size]) && (at == start || by->family == JAVA || !is_name_part(at[-1])))
            return true;
    return false;
}

/* The size of the longest of the program's own folders that holds the path, or 0. */
static size_t own_part(const search *self, const char *path) {
    const gb_buffer *roots = &self->reach->roots;
    size_t most =
        gb_path_lies_in(path, self->folder, strlen(self->folder)) ? strlen(self->folder) : 0;
    for (size_t at = 0, size; at < roots->size; at += size + 1)
        if (gb_path_lies_in(path, roots->data + at, size = strlen(roots->data + at)))
            most = GB_MAX(most, size);
    return most;
}

/* Whether the way there leads into a folder that is hidden or a rival's. One that holds the
 * program itself is no barrier. */
static bool is_barred(const search *self, const char *path, size_t size) {
    const gb_reach *reach = self->reach;
    size_t own = own_part(self, path);
    for (size_t part = own + 1; part <= size; part++) {
        if ((part < size && path[part] != '/') || gb_path_lies_in(self->folder, path, part))
            continue;
        if (gb_sandbox_hides(reach->sandbox, path, part) ||
            (gb_sandbox_has_rival(reach->sandbox, path, part) && !reach->is_jury &&
             !(own && reach->owns_folder)))
            return true;
    }
    return false;
}

/* The size of the folder above the path's first `size` bytes, or 0. */
static size_t size_above(const char *path, size_t size) {
    const char *slash = memrchr(path, '/', size);
    return slash ? (size_t)(slash - path) : 0;
}

/* Beyond its own folders, a program reaches as far as "../lib" and the user's directory. Libraries
 * for C and Rust lie further up, but the way there crosses neither a home nor a folder like /tmp.
 */
static bool is_near(const search *self, const char *path) {
    const char *folder = self->folder, *home = getenv("HOME");
    bool is_library = family_of(path) == C || family_of(path) == RUST;
    size_t size = size_above(folder, strlen(folder));
    for (int steps = 1; is_library && steps < MOST_STEPS_UP; steps++) {
        size_t above = size_above(folder, size);
        if (size_above(folder, above) && !(home && gb_path_lies_in(home, folder, above)))
            size = above;
    }
    char here[PATH_MAX];
    return gb_path_lies_in(path, folder, size) ||
           (getcwd(here, sizeof here) && gb_path_lies_in(path, here, strlen(here)));
}

/* What could answer by itself is somebody's solution, unless it lies with the program and is not
 * judged beside it. */
static bool is_module(const search *self, const char *path, const char *text) {
    const gb_reach *reach = self->reach;
    if (is_barred(self, path, (size_t)(strrchr(path, '/') - path)))
        return false;
    if (gb_sandbox_has_rival(reach->sandbox, path, strlen(path)))
        return reach->is_jury || reach->owns_folder || !could_answer(path, text);
    if (gb_sandbox_hides(reach->sandbox, path, strlen(path)))
        return reach->is_jury && gb_layout_is_source(path);
    return own_part(self, path) ||
           (is_near(self, path) && (reach->is_jury || !could_answer(path, text)));
}

static bool read_text(const char *path, size_t most, gb_buffer *text) {
    gb_error unused;
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           gb_load_start(&(gb_file){.path = path, .label = path}, GB_SOURCE_STORED, most, text,
                         &unused);
}

static void follow(search *self, const char *path, user *file);

static bool take_file(search *self, const user *by, const char *path) {
    gb_program *program = self->reach->program;
    /* The program's own file comes first, and is no module. */
    if (gb_has_word(&self->seen, path))
        return strcmp(self->seen.data, path) != 0;
    if (self->count == MOST_MODULES)
        return false;
    user file = {0};
    /* The start tells code from a case, which may be large. */
    bool taken = read_text(path, 16, &file.text) && is_code(self, path, file.text.data) &&
                 may_use(by->family, family_of_text(path, file.text.data)) &&
                 read_text(path, MOST_TEXT_BYTES, &file.text) &&
                 is_module(self, path, file.text.data);
    if (taken) {
        self->count++;
        program->modules_id += gb_digest(file.text.data, file.text.size, 0);
        follow(self, path, &file);
    }
    gb_buffer_free(&file.text);
    return taken;
}

/* The files by which a folder is a module. */
static bool stands_for_folder(const char *name) {
    return strcmp(name, "__init__.py") == 0 || strcmp(name, "__main__.py") == 0 ||
           strcmp(name, "mod.rs") == 0 || strcmp(name, "index.js") == 0;
}

/* By its name alone, which spares searching a large text for each case in the folder. */
static bool may_be_used(const user *by, const struct dirent *entry) {
    return entry->d_type != DT_REG || may_use(by->family, family_of(entry->d_name)) ||
           (by->family == C && !strchr(entry->d_name, '.'));
}

static bool look_in(search *self, user *by, const char *path, unsigned depth) {
    if (depth > MOST_DEPTH || gb_has_word(&by->searched, path) ||
        is_barred(self, path, strlen(path)))
        return false;
    gb_add_word(&by->searched, path);
    /* An environment of Python's is granted whole, or not at all. */
    if (depth && (gb_folder_has(path, "pyvenv.cfg") || gb_folder_has(path, "conda-meta")))
        return false;
    bool found = false;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char inner[PATH_MAX], real[PATH_MAX];
        struct stat status;
        if (may_be_used(by, entry) &&
            (names(by, entry->d_name) || (depth && stands_for_folder(entry->d_name))) &&
            gb_join_path(inner, path, entry->d_name) && realpath(inner, real) &&
            stat(real, &status) == 0)
            found |= S_ISDIR(status.st_mode) ? look_in(self, by, real, depth + 1)
                                             : take_file(self, by, real);
    }
    if (folder)
        closedir(folder);
    /* Interpreters list a folder before they open a module in it. */
    if (found && by->family != C && by->family != RUST && by->family != BINARY)
        gb_grant(&self->reach->program->grants, GB_GRANT_LIST, path);
    return found;
}

/* As in #include "../lib/tree.hpp", or with an absolute path. */
static void look_above(search *self, const user *by, const char *folder) {
    for (const char *at = by->text.data; (at = strchr(at, '"'));) {
        char path[2 * PATH_MAX], real[PATH_MAX];
        if (*++at != '/' && !gb_has_prefix(at, "../"))
            continue;
        snprintf(path, sizeof path, "%s/%.*s", *at == '/' ? "" : folder,
                 (int)GB_MIN(strcspn(at, "\"\n"), NAME_MAX), at);
        if (realpath(path, real))
            take_file(self, by, real);
    }
}

static void look_in_roots(search *self, user *by) {
    const gb_buffer *roots = &self->reach->roots;
    for (size_t at = 0; at < roots->size; at += strlen(roots->data + at) + 1) {
        char root[PATH_MAX]; /* a copy, for tools may add to them */
        snprintf(root, sizeof root, "%s", roots->data + at);
        look_in(self, by, root, 0);
    }
}

/* The system's commands name one another without end, and every program may read them anyway. */
static bool is_systems(const search *self, const char *path, const user *file) {
    return gb_has_prefix(path, "/usr/bin/") ||
           (file->family == BINARY && gb_sandbox_shares(self->reach->sandbox, path));
}

static void follow(search *self, const char *path, user *file) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)GB_MAX(strrchr(path, '/') - path, 1), path);
    gb_add_word(&self->seen, path);
    gb_grant(&self->reach->program->grants, GB_GRANT_OWN, path);
    file->family = family_of_text(path, file->text.data);
    if (gb_has_prefix(file->text.data, "#!") && !self->reach->program->language)
        gb_reach_tools_of(self->reach, file->text.data);
    if (!self->seen.failed && is_code(self, path, file->text.data) &&
        !is_systems(self, path, file)) {
        look_in(self, file, folder, 0);
        look_in(self, file, self->folder, 0);
        look_in_roots(self, file);
        if (file->family == C || file->family == RUST)
            look_above(self, file, folder);
    }
    self->reach->program->grants.failed |= self->seen.failed || file->searched.failed;
    gb_buffer_free(&file->searched);
}

void gb_reach_modules(gb_reach *reach, const char *path) {
    search self = {.reach = reach};
    char real[PATH_MAX], given[PATH_MAX];
    user file = {0};
    /* If the file is a link, modules may lie beside the link or beside its target. */
    snprintf(given, sizeof given, "%.*s.", (int)gb_layout_of(path).base, path);
    if (realpath(path, real) && realpath(given, self.folder) &&
        read_text(real, MOST_TEXT_BYTES, &file.text)) {
        snprintf(given, sizeof given, "%.*s", (int)GB_MAX(strrchr(real, '/') - real, 1), real);
        if (strcmp(given, self.folder) != 0)
            gb_add_word(&reach->roots, given);
        self.extension = reach->program->is_users_file ? extension_of(path) : "";
        follow(&self, real, &file);
    }
    gb_buffer_free(&file.text);
    gb_buffer_free(&self.seen);
}

void gb_reach_modules_of_command(gb_reach *reach, const gb_buffer *words, bool is_java) {
    search self = {.reach = reach, .extension = ""};
    /* A path's parts are no names of modules. */
    user command = {.family = is_java ? JAVA : PYTHON};
    for (size_t at = 0; at < words->size; at += strlen(words->data + at) + 1)
        if (words->data[at] != '/')
            gb_add_word(&command.text, words->data + at);
    if (command.text.size && getcwd(self.folder, sizeof self.folder))
        look_in_roots(&self, &command);
    gb_buffer_free(&command.text);
    gb_buffer_free(&command.searched);
    gb_buffer_free(&self.seen);
}
