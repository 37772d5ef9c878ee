/* Compilers and interpreters, wherever they are installed. */
#include "judge/reach.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/contents.h"
#include "judge/words.h"

#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_LINKS = 16,
    MOST_ANSWER_BYTES = 1 << 20
};

static const char script_marks[] = " \t\r\n'\"`;|&()=#!";

static const gb_limits question_limits = {.time_ns = UINT64_C(30000000000),
                                          .memory_bytes = UINT64_C(4096) << 20,
                                          .output_bytes = MOST_ANSWER_BYTES};

/* How to ask a tool where it is installed. No list of paths could tell: what PATH leads to is
 * often a version manager's stand-in. */
typedef struct question {
    const char *names; /* an extended pattern */
    const char *words, *script;
    const char *home_mark; /* what precedes its prefix, which has the real tool in bin/ */
    bool only_scripts;     /* a binary of that name is the real one */
} question;

static const char python_question[] = "import sys\n"
                                      "print('version ' + repr(sys.version))\n"
                                      "print('tool ' + sys.executable)\n"
                                      "print('prefix ' + getattr(sys, 'base_prefix', sys.prefix))\n"
                                      "for each in sys.path: print('library ' + each)\n";

static const question questions[] = {
    {.names = "@(python|pypy)*([0-9.])?(t)",
     .words = "-E -c",
     .script = python_question,
     .home_mark = "prefix "},
    {.names = "rustc", .words = "--print sysroot", .home_mark = ""},
    {.names = "java",
     .words = "-XshowSettings:properties -version",
     .home_mark = "java.home = ",
     .only_scripts = true},
    {.names = "javac",
     .words = "-J-XshowSettings:properties -version",
     .home_mark = "java.home = ",
     .only_scripts = true}};

/* Each link on the way may lie in an installation of its own, as a virtual environment's does. */
static void grant_executable(gb_reach *reach, const char *executable) {
    gb_buffer *grants = &reach->program->grants;
    char path[PATH_MAX], folder[PATH_MAX], target[PATH_MAX];
    snprintf(path, sizeof path, "%s", executable);
    for (int links = 0; links < MOST_LINKS; links++) {
        snprintf(folder, sizeof folder, "%s", path);
        const char *parent = dirname(folder);
        gb_grant_installation(reach->sandbox, grants, parent);
        ssize_t size = readlink(path, target, sizeof target - 1);
        if (size < 0)
            break;
        target[size] = '\0';
        gb_join_path(path, target[0] == '/' ? "" : parent, target + (target[0] == '/'));
    }
    if (!realpath(executable, path))
        return;
    gb_grant(grants, GB_GRANT_OWN, path);
    /* Java's launcher may stay the same from one version to the next. */
    if (gb_join_path(target, dirname(path), "../release") && realpath(target, path) &&
        gb_folder_has(dirname(target), "lib/modules"))
        gb_grant(grants, GB_GRANT_OWN, path);
}

static const question *question_for(const char *executable) {
    for (size_t i = 0; i < GB_COUNT(questions); i++)
        if (fnmatch(questions[i].names, executable + gb_layout_of(executable).base, FNM_EXTMATCH) ==
            0)
            return &questions[i];
    return NULL;
}

static bool read_start(const gb_file *file, size_t most, gb_buffer *text) {
    gb_error unused;
    return gb_load_start(file, GB_SOURCE_STORED, most, text, &unused);
}

/* A tool that fails says nothing here. It will fail again when it is needed, and be heard then. */
static void ask(gb_runner *runner, const char *executable, const question *asked,
                gb_run_place place, gb_buffer *answer) {
    gb_buffer words = {0};
    gb_ending ending;
    gb_error unused;
    gb_add_word(&words, executable);
    gb_add_words(&words, asked->words);
    if (asked->script)
        gb_add_word(&words, asked->script);
    /* Java answers on standard error, which only a tool has joined to its output. */
    if (!gb_runner_run(runner, &words, NULL, &question_limits,
                       asked->only_scripts ? GB_AS_TOOL : place, &ending, &unused) ||
        gb_ending_exit_status(&ending) != 0 ||
        !read_start(gb_runner_output(runner), MOST_ANSWER_BYTES, answer))
        gb_buffer_clear(answer);
    gb_buffer_free(&words);
}

/* Each is asked once in a run. The sandbox keeps pairs of words: who was asked, and the answer. */
static void recall(gb_reach *reach, const char *executable, const question *asked,
                   gb_run_place place, gb_buffer *answer) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    gb_buffer *known = &reach->sandbox->tools;
    char key[PATH_MAX + 16];
    snprintf(key, sizeof key, "%d%s", (int)place, executable);
    pthread_mutex_lock(&lock);
    size_t at = 0;
    while (at < known->size && strcmp(known->data + at, key) != 0)
        at += strlen(known->data + at) + 1;
    if (at < known->size) {
        gb_buffer_printf(answer, "%s", known->data + at + strlen(key) + 1);
    } else {
        ask(reach->runner, executable, asked, place, answer);
        gb_buffer_printf(known, "%s%c%s%c", key, '\0', answer->size ? answer->data : "", '\0');
    }
    pthread_mutex_unlock(&lock);
}

/* The names in a library tell its packages, and their versions. */
static void take_library(gb_reach *reach, const char *path) {
    char real[PATH_MAX];
    gb_reach_named(reach, GB_GRANT_READ, path);
    if (!realpath(path, real) || gb_sandbox_guards(reach->sandbox, real))
        return;
    DIR *folder = opendir(real);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strcmp(entry->d_name, "__pycache__") != 0)
            reach->program->tools_id += gb_digest(entry->d_name, strlen(entry->d_name), 0);
    if (folder)
        closedir(folder);
}

/* Grants what the tool says it needs, and finds the real one. That stays "" if it does not say. */
static void take_answer(gb_reach *reach, const char *executable, const question *asked,
                        char *answer, char real[PATH_MAX]) {
    char commands[PATH_MAX];
    for (char *line; (line = strsep(&answer, "\n"));) {
        line += strspn(line, " ");
        const char *home =
            gb_has_prefix(line, asked->home_mark) ? line + strlen(asked->home_mark) : "";
        if (gb_has_prefix(line, "version "))
            reach->program->tools_id += gb_digest(line, strlen(line), 0);
        if (gb_has_prefix(line, "tool /"))
            snprintf(real, PATH_MAX, "%s", strchr(line, '/'));
        if (gb_has_prefix(line, "library /"))
            take_library(reach, strchr(line, '/'));
        if (home[0] != '/' || !gb_join_path(commands, home, "bin"))
            continue;
        gb_grant_installation(reach->sandbox, &reach->program->grants, commands);
        if (!*real && gb_folder_has(commands, strrchr(executable, '/') + 1))
            gb_join_path(real, commands, strrchr(executable, '/') + 1);
    }
}

/* A script may start a binary by its path. A judged one must not get any other file by naming it.
 */
static void take_binary(gb_reach *reach, const char *path) {
    gb_buffer start = {0};
    char real[PATH_MAX];
    struct stat status;
    if (realpath(path, real) && !gb_sandbox_guards(reach->sandbox, real) &&
        stat(real, &status) == 0 && S_ISREG(status.st_mode) && access(real, X_OK) == 0 &&
        read_start(&(gb_file){.path = real, .label = real}, 4, &start) &&
        gb_has_prefix(start.data, "\177ELF"))
        grant_executable(reach, path);
    gb_buffer_free(&start);
}

static void take_binaries_of(gb_reach *reach, const char *text) {
    for (char word[PATH_MAX]; gb_next_part(&text, script_marks, word);)
        if (word[0] == '/')
            take_binary(reach, word);
}

static void take_tool(gb_reach *reach, const char *executable, gb_run_place place,
                      char real[PATH_MAX]) {
    gb_buffer text = {0};
    *real = '\0';
    grant_executable(reach, executable);
    bool is_script =
        read_start(&(gb_file){.path = executable, .label = executable}, PATH_MAX, &text) &&
        gb_has_prefix(text.data, "#!");
    if (is_script)
        take_binaries_of(reach, text.data);
    const question *asked = question_for(executable);
    gb_buffer_clear(&text);
    if (asked && (is_script || !asked->only_scripts))
        recall(reach, executable, asked, place, &text);
    if (asked && text.size)
        take_answer(reach, executable, asked, text.data, real);
    if (*real)
        grant_executable(reach, real);
    gb_buffer_free(&text);
}

void gb_reach_tool(gb_reach *reach, gb_buffer *command, gb_run_place place) {
    char real[PATH_MAX];
    if (command->failed)
        return;
    take_tool(reach, command->data, place, real);
    if (!*real || place != GB_AS_TOOL)
        return;
    size_t first = strlen(command->data) + 1;
    gb_buffer words = {0};
    gb_add_word(&words, real);
    gb_buffer_append(&words, command->data + first, command->size - first);
    gb_buffer_free(command);
    *command = words;
}

void gb_reach_tools_of(gb_reach *reach, const char *text) {
    take_binaries_of(reach, text);
    const char *first_line_end = text + (gb_has_prefix(text, "#!") ? strcspn(text, "\n") : 0);
    for (char name[PATH_MAX], real[PATH_MAX]; gb_next_part(&text, script_marks, name);) {
        gb_buffer found = {0};
        gb_error unused;
        /* Only what PATH leads to is the user's choice. On a #! line, it follows `env`. */
        if (!strchr(name, '/') && (text <= first_line_end || question_for(name)) &&
            gb_add_executable(&found, name, &unused))
            take_tool(reach, found.data, GB_IN_EMPTY_DIRECTORY, real);
        gb_buffer_free(&found);
    }
}
