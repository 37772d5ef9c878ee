#include "plugin.h"

#include "base/cpu.h"
#include "base/digest.h"
#include "base/text.h"
#include "batch/threads.h"
#include "crew/crew.h"
#include "io/contents.h"
#include "judge/checker.h"
#include "judge/languages.h"
#include "judge/program.h"
#include "problem/builtin/table.h"
#include "problem/plugin/definition.h"
#include "problem/several.h"
#include "signals.h"
#include "solutions.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static gb_programs compiled;
static gb_arena definitions;

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

/* Both a glob and a path may hold an equals sign. NULL if the text is all path. */
static const char *find_separator(const char *text) {
    const char *first = exists(text) ? NULL : strchr(text, '=');
    for (const char *sign = first; sign; sign = strchr(sign + 1, '='))
        if (exists(sign + 1))
            return sign;
    return first;
}

static bool takes_several(cli_command_id command) {
    return command != CLI_SOLVE && command != CLI_CHECK && command != CLI_SHOW &&
           command != CLI_STRESS;
}

static bool check_globs(gb_strings globs, gb_error *error) {
    for (size_t i = 0; i < globs.count; i++)
        for (size_t j = 0; j < i; j++)
            if (strcmp(globs.items[i], globs.items[j]) == 0)
                return gb_fail(error, GB_ERROR_USAGE,
                               "two plug-ins take the cases '%s'; give each its own, as --plugin "
                               "'GLOB=FILE'",
                               globs.items[i]);
    return true;
}

bool cli_split_plugins(cli_arguments *arguments, gb_arena *memory, gb_error *error) {
    gb_strings texts = arguments->plugins;
    arguments->plugin = texts.count ? texts.items[0] : NULL;
    if (!takes_several(arguments->command))
        return texts.count <= 1 || gb_fail(error, GB_ERROR_USAGE, "%s takes one plug-in",
                                           cli_commands[arguments->command].name);
    if (!texts.count || (texts.count == 1 && !find_separator(texts.items[0])))
        return true;
    const char **files = gb_arena_allocate(memory, 2 * texts.count * sizeof *files);
    if (!files)
        return gb_fail_memory(error);
    const char **globs = files + texts.count;
    /* One without a glob takes what the others leave, so it goes last. */
    for (size_t i = 0, front = 0, back = texts.count; i < texts.count; i++) {
        const char *text = texts.items[i], *sign = find_separator(text);
        size_t place = sign ? front++ : --back;
        if (sign && (sign == text || !sign[1]))
            return gb_fail(error, GB_ERROR_USAGE, "--plugin takes FILE or GLOB=FILE, not '%s'",
                           text);
        files[place] = sign ? sign + 1 : text;
        if (!(globs[place] = sign ? gb_arena_copy(memory, text, (size_t)(sign - text)) : "*"))
            return gb_fail_memory(error);
    }
    arguments->plugins.items = files;
    arguments->plugin_globs = (gb_strings){globs, texts.count};
    return check_globs(arguments->plugin_globs, error);
}

bool cli_needs_own_process(const cli_arguments *arguments) {
    return arguments->plugins.count && !takes_several(arguments->command);
}

/* NULL unless that is a source. */
static const gb_program *compiled_from(const char *path) {
    for (size_t i = 0; i < compiled.count; i++)
        if (strcmp(compiled.items[i].path, path) == 0)
            return &compiled.items[i];
    return NULL;
}

static const char *object_of(const char *path) {
    const gb_program *program = compiled_from(path);
    return program ? program->words.data : path;
}

static bool add_if_source(const char *path, gb_error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return gb_fail_errno(error, errno, "%s", path);
    if (!S_ISREG(status.st_mode))
        return gb_fail(error, GB_ERROR_USAGE, "%s: no plug-in: not a regular file", path);
    if (!gb_language_of(path) || compiled_from(path))
        return true;
    if (!gb_language_of(path)->dialect)
        return gb_fail(error, GB_ERROR_USAGE,
                       "%s: a plug-in is a shared object, or a C or C++ source", path);
    if (!gb_programs_add_file(&compiled, path, error))
        return false;
    compiled.items[compiled.count - 1].is_plugin = true;
    return true;
}

static bool compile_sources(const cli_arguments *arguments, gb_error *error) {
    for (size_t i = 0; i < arguments->plugins.count; i++)
        if (!add_if_source(arguments->plugins.items[i], error))
            return false;
    unsigned threads = compiled.count <= 1 ? 1
                       : arguments->jobs   ? (unsigned)arguments->jobs
                                           : gb_default_threads();
    bool built = gb_programs_build(&compiled, &gb_checker_limits, threads, cli_interrupts(), error);
    for (size_t i = 0; built && i < compiled.count; i++)
        built = cli_require_built(&compiled.items[i], error) &&
                (compiled.items[i].words.size || gb_fail_cancelled(error));
    return built;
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

/* Beyond the one that the compiler gives every object. In doubt it has. */
static bool has_constructors(const char *object) {
    int fd = open(object, O_RDONLY | O_CLOEXEC);
    ElfW(Ehdr) file = {0};
    bool only_one = pread(fd, &file, sizeof file, 0) == sizeof file && file.e_shnum;
    for (size_t i = 0; only_one && i < file.e_shnum; i++) {
        ElfW(Shdr) section;
        off_t place = (off_t)(file.e_shoff + i * sizeof section);
        only_one = pread(fd, &section, sizeof section, place) == sizeof section &&
                   (section.sh_type != SHT_INIT_ARRAY || section.sh_size <= sizeof(void *));
    }
    if (fd >= 0)
        close(fd);
    return !only_one;
}

/* Only to see that its constructors return. What they print comes again. */
static int try_loading(void *object) {
    gb_error unused;
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0)
        dup2(nowhere, STDOUT_FILENO);
    load(object, &unused);
    return 0;
}

typedef struct loaded_plugin {
    gb_first_read first_read; /* comes back from the child */
    gb_plugin plugin;
    bool was_asked;
    uint64_t limit_ns;
} loaded_plugin;

static int ask_first_read(void *context) {
    loaded_plugin *own = context;
    own->first_read = gb_ask_first_read(&own->plugin);
    return 0;
}

/* One that crashes before it reads tells nothing. Its cases will say so. */
static gb_first_read ask_first_read_apart(const gb_plugin *plugin) {
    loaded_plugin *own = plugin->owner;
    cli_errand errand = {.work = ask_first_read,
                         .context = own,
                         .result_bytes = sizeof own->first_read,
                         .limit_ns = own->limit_ns};
    gb_error unused;
    if (!own->was_asked)
        cli_run_apart(&errand, &unused);
    own->was_asked = true;
    own->first_read.request.cell_names = NULL;
    return own->first_read;
}

static uint64_t time_limit_of(const cli_arguments *arguments) {
    bool limited = arguments->time_limit > 0 && arguments->command != CLI_JUDGE;
    return limited ? (uint64_t)llround(arguments->time_limit * 1e9) : 0;
}

static bool define(const cli_arguments *arguments, const char *path, gb_problem *problem,
                   gb_error *error) {
    const char *object = object_of(path);
    cli_errand trial = {.work = try_loading, .context = (char *)object};
    if (!cli_needs_own_process(arguments) && has_constructors(object) &&
        !cli_run_apart(&trial, error))
        return gb_fail(error, error->kind, "%s: %s while it was loaded", path, error->message);
    loaded_plugin *own = gb_arena_allocate(&definitions, sizeof *own);
    if (!own)
        return gb_fail_memory(error);
    const gridbatch_problem *given = load(object, error);
    if (!given || !gb_define_plugin(given, &own->plugin, problem, error))
        return gb_fail_in(error, path);
    const gb_limits limits = {.time_ns = time_limit_of(arguments)};
    own->limit_ns = limits.time_ns ? gb_wall_limit_ns(&limits) : 0;
    own->plugin.owner = own;
    own->plugin.ask_first_read = ask_first_read_apart;
    return true;
}

static bool is_first_of_its_name(const gb_problem_part *parts, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (strcmp(parts[i].problem.name, parts[index].problem.name) == 0)
            return false;
    return true;
}

static const char *join_names(const gb_several *several) {
    gb_buffer names = {0};
    for (size_t i = 0; i < several->count; i++)
        if (is_first_of_its_name(several->parts, i))
            gb_buffer_printf(&names, "%s%s", i ? ", " : "", several->parts[i].problem.name);
    return gb_arena_take(&definitions, &names);
}

static bool define_several(const cli_arguments *arguments, gb_problem *problem, gb_error *error) {
    size_t count = arguments->plugins.count;
    gb_several *several = gb_arena_allocate(&definitions, sizeof *several);
    gb_problem_part *parts = gb_arena_allocate(&definitions, count * sizeof *parts);
    if (!several || !parts)
        return gb_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        gb_problem *own = &parts[i].problem;
        if (!define(arguments, arguments->plugins.items[i], own, error))
            return false;
        parts[i].glob = arguments->plugin_globs.items[i];
        parts[i].id = own->identify(own->definition);
    }
    *several = (gb_several){.parts = parts, .count = count};
    *problem = gb_several_problems(several, join_names(several));
    return problem->name || gb_fail_memory(error);
}

bool cli_choose_problem(const cli_arguments *arguments, gb_problem *problem, gb_error *error) {
    if (!arguments->plugins.count)
        return gb_problem_named(arguments->problem, problem, error);
    if (!compile_sources(arguments, error))
        return false;
    gb_keep_stacks_large();
    return arguments->plugin_globs.count
               ? define_several(arguments, problem, error)
               : define(arguments, arguments->plugins.items[0], problem, error);
}

void cli_choose_crew(const cli_arguments *arguments, gb_driver *driver) {
    if (arguments->plugins.count)
        driver->loop.crew = gb_crew_of_processes(&driver->pipeline, time_limit_of(arguments));
}

/* The compiler leaves a make rule beside the object: "OBJECT: SOURCE HEADER...". */
static bool digest_sources(const char *object, uint64_t *id, gb_error *error) {
    char *path = gb_sprintf("%s.d", object);
    gb_buffer rule = {0};
    bool fine =
        (path || gb_fail_memory(error)) && gb_load_start(&(gb_file){.path = path, .label = path},
                                                         GB_SOURCE_STORED, SIZE_MAX, &rule, error);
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
    free(path);
    return fine;
}

bool cli_identify_plugins(const cli_arguments *arguments, uint64_t *id, gb_error *error) {
    for (size_t i = 0; i < arguments->plugin_globs.count; i++)
        *id = gb_digest(arguments->plugin_globs.items[i], strlen(arguments->plugin_globs.items[i]),
                        *id);
    for (size_t i = 0; i < arguments->plugins.count; i++) {
        const char *path = arguments->plugins.items[i];
        if (!(compiled_from(path) ? digest_sources : gb_digest_file)(object_of(path), id, error))
            return false;
    }
    return true;
}

void cli_drop_plugins(void) {
    gb_programs_free(&compiled);
    gb_arena_free(&definitions);
}
