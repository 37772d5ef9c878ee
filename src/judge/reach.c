#include "judge/reach.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/numbers.h"
#include "io/contents.h"
#include "judge/languages.h"
#include "judge/words.h"
#include "set/peek.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* What it may cost to identify a program's folders. */
typedef struct budget {
    int64_t bytes, names;
} budget;

/* Where the user says that programs find their modules, and their libraries. */
static const char *const module_paths[] = {"PYTHONPATH", "CLASSPATH", "NODE_PATH", "RUBYLIB",
                                           "PERL5LIB"};
static const char *const library_paths[] = {
    "LD_LIBRARY_PATH",    "LD_PRELOAD", "LIBRARY_PATH", "CPATH",    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH", "PYTHONHOME", "JAVA_HOME",    "GEM_HOME", "GEM_PATH"};

void gb_reach_named(gb_reach *reach, gb_grant_kind kind, const char *path) {
    char real[PATH_MAX];
    struct stat status;
    if (!realpath(path, real) || stat(real, &status) != 0)
        return;
    if (!gb_sandbox_guards(reach->sandbox, real))
        gb_grant(&reach->program->grants, S_ISDIR(status.st_mode) ? kind : GB_GRANT_OWN, real);
    else if (S_ISDIR(status.st_mode))
        gb_add_word(&reach->roots, real);
}

/* Calls `take` with each part of the text between the separators. */
static void split(gb_reach *reach, const char *text, const char *separators,
                  void (*take)(gb_reach *, const char *part)) {
    for (char part[PATH_MAX]; gb_next_part(&text, separators, part);)
        take(reach, part);
}

static void take_library(gb_reach *reach, const char *path) {
    gb_reach_named(reach, GB_GRANT_READ, path);
}

static void take_modules(gb_reach *reach, const char *path) {
    gb_reach_named(reach, GB_GRANT_OWN, path);
}

/* As in -Ilib, @flags, --sysroot=DIR and -Wl,-rpath,DIR. */
static void take_flag(gb_reach *reach, const char *flag) {
    if (flag[0] == '-' && flag[1] && strchr("ILB", flag[1]))
        take_library(reach, flag + 2);
    else if (flag[0] == '-' && strchr(flag, '/'))
        take_library(reach, strchr(flag, '/'));
    else
        take_library(reach, flag + (flag[0] == '@'));
}

/* Programs run in an empty directory, so only an absolute path names anything of the user's. */
static void take_part_of_word(gb_reach *reach, const char *path) {
    char real[PATH_MAX];
    if (path[0] != '/' || !realpath(path, real))
        return;
    gb_reach_named(reach, GB_GRANT_OWN, real);
    if (!gb_sandbox_guards(reach->sandbox, real))
        gb_reach_modules(reach, path);
}

/* A shell's * or a slip may name a file of the set. Of hidden files, a word gets only code. */
static bool is_hidden_data(const gb_reach *reach, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) && gb_sandbox_hides(reach->sandbox, real, strlen(real)) &&
           !gb_layout_is_source(real) && !gb_peek_is_program(&(gb_file){.path = real});
}

static void take_command(gb_reach *reach) {
    static const char shell_marks[] = " \t\n'\"`;:,=|&<>()*@";
    gb_program *program = reach->program;
    const gb_buffer *words = &program->words;
    const char *first = words->data + strlen(words->data) + 1, *end = words->data + words->size;
    /* `java Main` looks for its class in the user's directory: see supervisor/main.c. */
    bool starts_java = memmem(words->data, words->size, "java", strlen("java"));
    if (starts_java && !getenv("CLASSPATH"))
        take_library(reach, ".");
    for (const char *word = first; word < end; word += strlen(word) + 1) {
        if (word[0] == '/')
            gb_reach_named(reach, GB_GRANT_OWN, word);
        split(reach, word, shell_marks, take_part_of_word);
        gb_reach_tools_of(reach, word);
    }
    /* Only now are all the roots known. */
    for (const char *word = first; word < end; word += strlen(word) + 1)
        if (word[0] == '/' && !(program->is_command && is_hidden_data(reach, word)))
            gb_reach_modules(reach, word);
    if (program->is_command && memchr(program->path, '/', strcspn(program->path, " ")))
        gb_reach_modules(reach, words->data);
    if (starts_java || gb_has_word(words, "-m"))
        gb_reach_modules_of_command(reach, words, starts_java);
}

void gb_reach_own_files(gb_reach *reach) {
    gb_program *program = reach->program;
    gb_buffer_append(&program->grants, reach->sandbox->common.data, reach->sandbox->common.size);
    for (size_t i = 0; i < GB_COUNT(module_paths); i++)
        split(reach, getenv(module_paths[i]), ":*", take_modules);
    for (size_t i = 0; i < GB_COUNT(library_paths); i++)
        split(reach, getenv(library_paths[i]), ":", take_library);
    const gb_language *language = program->language;
    const char *flags =
        language && language->flags_variable ? getenv(language->flags_variable) : NULL;
    split(reach, flags, " \t\n,=", take_flag);
    program->tools_id += flags && *flags ? gb_digest(flags, strlen(flags), 0) : 0;
    if (program->folder)
        gb_grant(&program->grants, GB_GRANT_OWN, program->folder);
    if (program->is_users_file)
        gb_reach_modules(reach, program->path);
    if (program->interpreted) {
        gb_reach_tool(reach, &program->words, GB_IN_EMPTY_DIRECTORY);
        take_command(reach);
    }
}

/* Once the folders have used up the budget's bytes, a file's size and time stand for its content.
 */
static bool digest_entry(const FTSENT *entry, const char *name, budget *left, uint64_t *sum,
                         gb_error *error) {
    const struct stat *status = entry->fts_statp;
    uint64_t id = gb_digest(name, strlen(name), 0);
    left->bytes -= entry->fts_level ? status->st_size : 0;
    if ((entry->fts_level && left->bytes < 0) || access(entry->fts_path, R_OK) != 0)
        id = gb_digest(&status->st_mtim, sizeof status->st_mtim, id + (uint64_t)status->st_size);
    else if (!gb_digest_file(entry->fts_path, &id, error))
        return false;
    *sum += id;
    return true;
}

/* Adds each file at or below the path to the sum, which no order changes. With more names than the
 * budget has, the sum is made one that no other run has. */
static bool digest_tree(const char *path, budget *left, uint64_t *sum, gb_error *error) {
    FTS *tree =
        fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    if (!tree)
        return gb_fail_errno(error, errno, "%s", path);
    bool read = true;
    for (FTSENT *entry; read && left->names-- > 0 && (entry = fts_read(tree));) {
        const char *name = entry->fts_level ? entry->fts_path + strlen(path) : entry->fts_name;
        if (entry->fts_info == FTS_D && strcmp(entry->fts_name, "__pycache__") == 0)
            fts_set(tree, entry, FTS_SKIP);
        if (entry->fts_info == FTS_F)
            read = digest_entry(entry, name, left, sum, error);
    }
    fts_close(tree);
    *sum += left->names < 0 ? gb_now_ns() : 0;
    return read;
}

bool gb_program_identify(const gb_program *program, const gb_limits *limits, uint64_t *id,
                         gb_error *error) {
    const gb_buffer *words = &program->words, *grants = &program->grants;
    const uint64_t bounds[] = {limits->time_ns, limits->memory_bytes, limits->output_bytes,
                               limits->counts_all_output};
    budget left = {.bytes = 64 << 20, .names = 200000};
    *id = gb_digest(bounds, sizeof bounds, program->tools_id);
    /* The paths of a built program lie in a scratch directory, whose name means nothing. */
    for (size_t at = 0; at < words->size; at += strlen(words->data + at) + 1)
        if (program->is_command || words->data[at] != '/')
            *id = gb_digest(words->data + at, strlen(words->data + at) + 1, *id);
    for (size_t at = 0; at < grants->size; at += strlen(grants->data + at) + 1)
        if (grants->data[at] == GB_GRANT_OWN &&
            !digest_tree(grants->data + at + 1, &left, id, error))
            return false;
    return true;
}
