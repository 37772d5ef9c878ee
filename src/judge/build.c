#include "judge/program.h"

#include "base/directory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "batch/threads.h"
#include "io/contents.h"
#include "judge/ending.h"
#include "judge/languages.h"
#include "judge/reach.h"
#include "judge/words.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MOST_MESSAGE_BYTES = 4000,
    MOST_SAID_BYTES = 16 << 20,
    MOST_PROGRAM_BYTES = 1 << 30
};

static const gb_limits compiler_limits = {.time_ns = UINT64_C(120000000000),
                                          .memory_bytes = UINT64_C(4096) << 20,
                                          .output_bytes = MOST_PROGRAM_BYTES};

typedef struct build_plan {
    gb_programs *programs;
    const gb_limits *limits;
    const gb_cancel *cancel;
    size_t next; /* taken atomically */
} build_plan;

typedef struct builder {
    gb_runner *runner;
    gb_reach reach; /* of the program at hand */
    gb_source source;
    gb_buffer said; /* by the compiler */
} builder;

/* What the compiler said, of the user's file rather than of our copy. */
static bool note_complaint(gb_program *program, const gb_build *build, const char *said,
                           const gb_ending *ending, gb_error *error) {
    gb_buffer message = {0};
    for (const char *found; build->copy.size && (found = strstr(said, build->copy.data));
         said = found + build->copy.size)
        gb_buffer_printf(&message, "%.*s%s", (int)(found - said), said, program->path);
    gb_buffer_printf(&message, "%s", said);
    gb_phrase cause;
    gb_ending_status(ending, &compiler_limits, &cause);
    if (!message.size || gb_ending_exit_status(ending) < 0)
        gb_buffer_printf(&message, "%sthe compiler: %s", message.size ? "\n" : "", cause.text);
    if (ending->guards && gb_shows_refusal(message.data, message.size))
        gb_buffer_printf(&message, "\n" GB_SANDBOX_HINT);
    program->status = GB_STATUS_COMPILE_ERROR;
    program->message = message.data;
    return !message.failed || gb_fail_memory(error);
}

/* Warnings may come before the first error, and there is room for only so much. */
static const char *part_to_show(gb_buffer *said) {
    char *start = said->data, *first_error = strstr(start, "error:");
    if (first_error && first_error - start > MOST_MESSAGE_BYTES / 2) {
        char *line = memrchr(start, '\n', (size_t)(first_error - start));
        start = line ? line + 1 : start;
    }
    if (strlen(start) > MOST_MESSAGE_BYTES)
        memcpy(start + MOST_MESSAGE_BYTES - 3, "...", 4);
    return start;
}

static bool try_to_compile(builder *tools, const gb_program *program, gb_build *build,
                           gb_ending *ending, gb_error *error) {
    build->compile.size = build->run.size = build->copy.size = 0;
    if (!program->language->plan(program->language, build, error))
        return false;
    if (tools->reach.sandbox) {
        gb_reach_tool(&tools->reach, &build->compile, GB_AS_TOOL);
        /* A virtual machine, as opposed to what is about to be built. */
        if (build->runtime_bytes)
            gb_reach_tool(&tools->reach, &build->run, GB_AS_TOOL);
    }
    /* It writes what it builds. A package's script does so in its own folder. */
    gb_buffer grants = {0};
    gb_buffer_append(&grants, program->grants.data, program->grants.size);
    gb_grant(&grants, GB_GRANT_WRITE, build->directory);
    if (program->language == &gb_scripts && program->folder)
        gb_grant(&grants, GB_GRANT_WRITE, program->folder);
    bool ran = gb_runner_run(tools->runner, &build->compile, program->is_free ? NULL : &grants,
                             &compiler_limits, GB_AS_TOOL, ending, error);
    gb_buffer_free(&grants);
    return ran && gb_read_message(&(gb_file_copy){&tools->source, gb_runner_output(tools->runner),
                                                  GB_SOURCE_STORED},
                                  MOST_SAID_BYTES, &tools->said, error);
}

static bool compile(builder *tools, gb_program *program, gb_build *build, gb_error *error) {
    const gb_file source = {.path = gb_program_file(program), .label = program->path};
    if (!gb_make_directory(build->directory, false, error) ||
        !gb_load_start(&source, GB_SOURCE_TEXT, MOST_PROGRAM_BYTES, &build->source, error))
        return false;
    for (gb_ending ending;; build->attempt++) {
        if (!try_to_compile(tools, program, build, &ending, error))
            return false;
        if (gb_ending_exit_status(&ending) == 0)
            break;
        const char *shortage = gb_compiler_shortage(tools->said.data, build->source.data);
        if (shortage && !ending.breach)
            return gb_fail(error, GB_ERROR_SYSTEM, "%s: %s", shortage, part_to_show(&tools->said));
        /* A shell's statuses for a command that it could not start. */
        if (gb_ending_exit_status(&ending) == 126 || gb_ending_exit_status(&ending) == 127)
            return gb_fail(error, GB_ERROR_SYSTEM, "%s", part_to_show(&tools->said));
        bool is_last = !build->has_other_way || gb_ending_exit_status(&ending) < 0;
        /* The complaint is the first that is about the source, and not about our choice of flags.
         */
        if (!program->message && (is_last || !strstr(tools->said.data, "-std=gnu++2")) &&
            !note_complaint(program, build, part_to_show(&tools->said), &ending, error))
            return false;
        if (is_last)
            return true;
    }
    free(program->message);
    program->message = NULL;
    program->status = GB_STATUS_OK;
    program->runtime_bytes = build->runtime_bytes;
    if (program->language->prints_interpreter) {
        const char *last_line = strrchr(tools->said.data, '\n');
        gb_add_word(&program->words, last_line ? last_line + 1 : tools->said.data);
    }
    gb_buffer_append(&program->words, build->run.data, build->run.size);
    return (!build->run.failed && !program->words.failed) || gb_fail_memory(error);
}

static bool has_rivals(const gb_programs *programs, const gb_program *program) {
    for (const gb_program *other = programs->items;
         !program->file && other < programs->items + programs->count; other++)
        if (other != program && gb_in_same_folder(other->path, program->path))
            return true;
    return false;
}

/* Whether solutions lie in a folder for each author, and this one starts its author's: it is
 * called main, or as the others are. */
static bool owns_folder(const gb_programs *programs, const gb_program *program) {
    size_t size = gb_layout_of(program->path).base;
    const char *name = program->path + size;
    for (const gb_program *other = programs->items;
         size && other < programs->items + programs->count; other++) {
        size_t other_size = gb_layout_of(other->path).base;
        if (strncmp(other->path, program->path, GB_MIN(size, other_size)) != 0 &&
            (strncasecmp(name, "main.", 5) == 0 || strcmp(name, other->path + other_size) == 0))
            return true;
    }
    return false;
}

static bool build_source(const build_plan *plan, builder *tools, size_t item, gb_error *error) {
    gb_program *program = &plan->programs->items[item];
    /* A compiler would take these for an option, or for a file of options. */
    char *path = gb_sprintf("%s%s", strchr("-@", *gb_program_file(program)) ? "./" : "",
                            gb_program_file(program));
    char *directory =
        gb_sprintf("%s/%zu", gb_runner_directory(plan->programs->directory_owner), item);
    char *binary = directory ? gb_sprintf("%s/program", directory) : NULL;
    gb_build build = {.path = path,
                      .more_sources = program->more_sources,
                      .main_class = program->main_class,
                      .directory = directory,
                      .binary = binary,
                      .memory_limit = plan->limits->memory_bytes,
                      .is_plugin = program->is_plugin,
                      .keeps_assertions = plan->programs->is_jury,
                      .has_rivals = has_rivals(plan->programs, program)};
    if (directory)
        gb_grant(&program->grants, GB_GRANT_OWN, directory);
    bool tried =
        ((path && binary) || gb_fail_memory(error)) && compile(tools, program, &build, error);
    gb_buffer_free(&build.source);
    gb_buffer_free(&build.compile);
    gb_buffer_free(&build.run);
    gb_buffer_free(&build.copy);
    free(binary);
    free(directory);
    free(path);
    return tried;
}

static bool prepare(const build_plan *plan, builder *tools, size_t item, gb_error *error) {
    const gb_programs *programs = plan->programs;
    gb_program *program = &programs->items[item];
    assert(programs->sandbox || program->is_plugin);
    if (!tools->runner && !(tools->runner = gb_runner_new(plan->cancel, error)))
        return false;
    tools->reach = (gb_reach){.sandbox = programs->sandbox,
                              .program = program,
                              .runner = tools->runner,
                              .is_jury = programs->is_jury,
                              .owns_folder = owns_folder(programs, program)};
    program->is_free = !programs->sandbox || programs->sandbox->is_off;
    if (programs->sandbox)
        gb_reach_own_files(&tools->reach);
    bool tried = !program->language || build_source(plan, tools, item, error);
    bool lacks_memory = tools->reach.roots.failed || program->grants.failed;
    gb_buffer_free(&tools->reach.roots);
    return tried && (!lacks_memory || gb_fail_memory(error));
}

static void build_one(const build_plan *plan, builder *tools, size_t item) {
    gb_program *program = &plan->programs->items[item];
    gb_error error;
    if (prepare(plan, tools, item, &error) || error.kind == GB_ERROR_CANCELLED)
        return;
    program->status = GB_STATUS_ERROR;
    free(program->message);
    program->message = gb_sprintf("cannot %s %s: %s", program->language ? "build" : "run",
                                  program->path, error.message);
}

static void build_some(void *context, unsigned thread) {
    (void)thread;
    build_plan *plan = context;
    builder tools = {0};
    for (size_t item;
         (item = __atomic_fetch_add(&plan->next, 1, __ATOMIC_RELAXED)) < plan->programs->count;)
        if (plan->programs->items[item].status == GB_STATUS_OK && !gb_cancelled(plan->cancel))
            build_one(plan, &tools, item);
    gb_runner_free(tools.runner);
    gb_source_free(&tools.source);
    gb_buffer_free(&tools.said);
}

bool gb_programs_build(gb_programs *programs, const gb_limits *limits, unsigned threads,
                       const gb_cancel *cancel, gb_error *error) {
    unsigned sources = 0;
    for (size_t i = 0; i < programs->count; i++)
        sources += programs->items[i].language != NULL;
    if (sources && !(programs->directory_owner = gb_runner_new(cancel, error)))
        return false;
    threads = (unsigned)GB_MIN(threads, programs->count);
    gb_run_threads(gb_threads_within_limits(threads, 0, GB_FILES_OF_A_RUNNER), build_some,
                   &(build_plan){programs, limits, cancel, 0});
    return true;
}

static uint64_t digest_file(const char *path) {
    uint64_t id = 0;
    gb_error unused;
    return gb_digest_file(path, &id, &unused) ? id : 0;
}

/* Of a command, the sources among its words count, and a program that was named by its path. */
static uint64_t digest_program(const gb_program *program) {
    const gb_buffer *words = &program->words;
    if (!program->is_command || !words->size)
        return digest_file(gb_program_file(program));
    uint64_t sum =
        memchr(program->path, '/', strcspn(program->path, " ")) ? digest_file(words->data) : 0;
    for (size_t at = 0; (at += strlen(words->data + at) + 1) < words->size;)
        sum += gb_layout_is_source(words->data + at) ? digest_file(words->data + at) : 0;
    return sum;
}

uint64_t gb_programs_digest(const gb_programs *programs) {
    uint64_t sum = 0;
    for (size_t i = 0; i < programs->count; i++)
        sum += digest_program(&programs->items[i]) + programs->items[i].modules_id;
    return sum;
}
