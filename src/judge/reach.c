#include "judge/reach.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "io/contents.h"
#include "judge/languages.h"
#include "judge/words.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Where the user says that programs find their libraries. */
static const char *const search_paths[] = {
    "PYTHONPATH", "CLASSPATH", "LD_LIBRARY_PATH", "LD_PRELOAD",         "LIBRARY_PATH",
    "CPATH",      "NODE_PATH", "C_INCLUDE_PATH",  "CPLUS_INCLUDE_PATH", "PYTHONHOME",
    "JAVA_HOME",  "RUBYLIB",   "GEM_HOME",        "GEM_PATH",           "PERL5LIB"};

void gb_reach_named(gb_reach *reach, gb_grant_kind kind, const char *path) {
    char real[PATH_MAX];
    struct stat status;
    if (!realpath(path, real) || stat(real, &status) != 0)
        return;
    if (S_ISDIR(status.st_mode))
        gb_add_word(&reach->roots, real);
    if (!gb_sandbox_guards(reach->sandbox, real))
        gb_grant(&reach->program->grants, S_ISDIR(status.st_mode) ? kind : GB_GRANT_OWN, real);
}

/* Calls `take` with each part of the text between the separators. */
static void split(gb_reach *reach, const char *text, const char *separators,
                  void (*take)(gb_reach *, const char *part)) {
    for (size_t size; text && *(text += strspn(text, separators)); text += size) {
        char part[PATH_MAX];
        size = strcspn(text, separators);
        snprintf(part, sizeof part, "%.*s", (int)GB_MIN(size, sizeof part), text);
        take(reach, part);
    }
}

static void take_library(gb_reach *reach, const char *path) {
    gb_reach_named(reach, GB_GRANT_READ, path);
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

static void take_command(gb_reach *reach) {
    static const char shell_marks[] = " \t\n'\"`;:,=|&<>()*@";
    gb_program *program = reach->program;
    const gb_buffer *words = &program->words;
    const char *first = words->data + strlen(words->data) + 1, *end = words->data + words->size;
    /* `java Main` looks for its class in the user's directory: see supervisor/main.c. */
    if (!getenv("CLASSPATH"))
        take_library(reach, ".");
    for (const char *word = first; word < end; word += strlen(word) + 1) {
        if (word[0] == '/')
            gb_reach_named(reach, GB_GRANT_OWN, word);
        split(reach, word, shell_marks, take_part_of_word);
        gb_reach_tools_of(reach, word);
    }
    /* Only now are all the roots known. A whole word is granted even if it is hidden. */
    for (const char *word = first; word < end; word += strlen(word) + 1)
        if (word[0] == '/')
            gb_reach_modules(reach, word);
    if (program->is_command && memchr(program->path, '/', strcspn(program->path, " ")))
        gb_reach_modules(reach, words->data);
    gb_reach_modules_of_command(reach, words);
}

void gb_reach_own_files(gb_reach *reach) {
    gb_program *program = reach->program;
    for (size_t i = 0; i < GB_COUNT(search_paths); i++)
        split(reach, getenv(search_paths[i]), ":", take_library);
    if (program->language && program->language->flags_variable)
        split(reach, getenv(program->language->flags_variable), " \t\n,=", take_flag);
    if (program->folder)
        gb_grant(&program->grants, GB_GRANT_OWN, program->folder);
    if (program->is_users_file)
        gb_reach_modules(reach, program->path);
    if (program->interpreted) {
        gb_reach_tool(reach, &program->words, GB_IN_EMPTY_DIRECTORY);
        take_command(reach);
    }
}

/* Adds each file's name below the path and its content to the sum, which no order changes. */
static bool digest_tree(const char *path, uint64_t *sum, gb_error *error) {
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!tree)
        return gb_fail_errno(error, errno, "%s", path);
    bool read = true;
    for (FTSENT *entry; read && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D && strcmp(entry->fts_name, "__pycache__") == 0)
            fts_set(tree, entry, FTS_SKIP);
        if (entry->fts_info != FTS_F)
            continue;
        const char *name = entry->fts_level ? entry->fts_path + strlen(path) : entry->fts_name;
        uint64_t id = gb_digest(name, strlen(name), 0);
        /* What we may not read, the program may not either. */
        read = access(entry->fts_path, R_OK) != 0 || gb_digest_file(entry->fts_path, &id, error);
        *sum += id;
    }
    fts_close(tree);
    return read;
}

bool gb_program_identify(const gb_program *program, const gb_limits *limits, uint64_t *id,
                         gb_error *error) {
    const gb_buffer *words = &program->words, *grants = &program->grants;
    const uint64_t bounds[] = {limits->time_ns, limits->memory_bytes, limits->output_bytes,
                               limits->counts_all_output};
    *id = gb_digest(bounds, sizeof bounds, program->tools_id);
    /* The paths of a built program lie in a scratch directory, whose name means nothing. */
    for (size_t at = 0; at < words->size; at += strlen(words->data + at) + 1)
        if (program->is_command || words->data[at] != '/')
            *id = gb_digest(words->data + at, strlen(words->data + at) + 1, *id);
    for (size_t at = 0; at < grants->size; at += strlen(grants->data + at) + 1)
        if (grants->data[at] == GB_GRANT_OWN && !digest_tree(grants->data + at + 1, id, error))
            return false;
    return true;
}
