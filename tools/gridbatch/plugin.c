#include "plugin.h"

#include "base/text.h"
#include "crash.h"
#include "io/contents.h"
#include "judge/build.h"
#include "judge/checker.h"
#include "judge/languages.h"
#include "problem/builtin/table.h"
#include "problem/plugin/definition.h"
#include "signals.h"
#include "solutions.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static gb_plugin loaded;
static gb_programs compiled;

static bool compile(const char *path, gb_error *error) {
    if (!gb_language_of(path)->dialect)
        return gb_fail(error, GB_ERROR_USAGE,
                       "%s: a plug-in is a shared object, or a C or C++ source", path);
    if (!gb_programs_add_file(&compiled, path, error))
        return false;
    compiled.items->is_plugin = true;
    return gb_programs_build(&compiled, &gb_checker_limits, 1, cli_interrupts(), error) &&
           cli_require_built(compiled.items, error) &&
           (compiled.items->words.size || gb_fail_cancelled(error));
}

static const gridbatch_problem *load(const char *object, gb_error *error) {
    /* Without a slash, dlopen would search the system's libraries. */
    char *path = gb_sprintf("%s%s", strchr(object, '/') ? "" : "./", object);
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    const gridbatch_problem *problem = library ? dlsym(library, "gridbatch_plugin") : NULL;
    const char *cause = problem || !path ? "out of memory" : dlerror();
    if (path && cause && gb_has_prefix(cause, path))
        cause += strlen(path) + strlen(": ");
    if (!problem && library)
        gb_error_set(error, GB_ERROR_USAGE, 0, 0,
                     "no plug-in: it does not define gridbatch_plugin");
    else if (!problem)
        gb_error_set(error, GB_ERROR_USAGE, 0, 0, "%s: %s",
                     gb_has_prefix(cause, "undefined symbol: gridbatch_")
                         ? "the plug-in needs a newer interface than gridbatch " GB_VERSION " has"
                         : "no plug-in that can be loaded",
                     cause);
    free(path);
    return problem;
}

bool cli_choose_problem(const cli_arguments *arguments, gb_problem *problem, gb_error *error) {
    const char *path = arguments->plugin;
    struct stat status;
    if (!path)
        return gb_problem_named(arguments->problem, problem, error);
    if (stat(path, &status) != 0)
        return gb_fail_errno(error, errno, "%s", path);
    if (!S_ISREG(status.st_mode))
        return gb_fail(error, GB_ERROR_USAGE, "%s: no plug-in: not a regular file", path);
    if (gb_language_of(path) && !compile(path, error))
        return false;
    cli_watch_for_crashes();
    cli_note_loading(true);
    const gridbatch_problem *given =
        load(compiled.count ? compiled.items->words.data : path, error);
    cli_note_loading(false);
    return (given && gb_define_plugin(given, &loaded, problem, error)) || gb_fail_in(error, path);
}

/* The compiler leaves a make rule beside the object: "OBJECT: SOURCE HEADER...". */
static bool digest_sources(const char *object, uint64_t *id, gb_error *error) {
    char *path = gb_sprintf("%s.d", object);
    gb_source source = {0};
    gb_buffer rule = {0};
    bool fine = (path || gb_fail_memory(error)) &&
                gb_source_open(&source, path, GB_SOURCE_STORED, error) &&
                gb_read_rest(&source, &rule, error);
    char *at = fine ? strstr(rule.data, ": ") : NULL;
    for (char *name = at, *end = name; fine && at && *++at;) {
        bool escape = (*at == '\\' && at[1] && strchr(" #", at[1])) || gb_has_prefix(at, "$$");
        if (escape || !(strchr(" \n", *at) || gb_has_prefix(at, "\\\n"))) {
            *end++ = *(at += escape);
        } else if (end > name) {
            *end = '\0';
            fine = gb_digest_file(end = name, id, error);
        }
    }
    gb_buffer_free(&rule);
    gb_source_free(&source);
    free(path);
    return fine;
}

bool cli_identify_plugin(const char *path, uint64_t *id, gb_error *error) {
    return compiled.count ? digest_sources(compiled.items->words.data, id, error)
                          : gb_digest_file(path, id, error);
}

void cli_drop_plugin_file(void) {
    gb_programs_free(&compiled);
}
