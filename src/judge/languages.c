#include "judge/languages.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/contents.h"
#include "io/output_file.h"
#include "judge/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

__asm__(".pushsection .rodata\n"
        "gb_public_header:\n"
        ".incbin \"" GB_PUBLIC_HEADER "\"\n"
        ".byte 0\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern const char gb_public_header[];

/* The command carries its own header, so that no installed one is needed or can be of another
 * version. */
static bool add_plugin_flags(const gb_language *language, gb_build *build, gb_error *error) {
    const gb_buffer header = {.data = (char *)gb_public_header, .size = strlen(gb_public_header)};
    char *path = gb_sprintf("%s/gridbatch/gridbatch.h", build->directory);
    bool written = path ? build->attempt || gb_write_file(NULL, path, &(gb_file_options){0},
                                                          gb_buffer_content(&header), error)
                        : gb_fail_memory(error);
    free(path);
    if (strcmp(language->dialect, "c") == 0)
        gb_add_word(&build->compile, "-Werror=implicit-function-declaration");
    /* Without -Bsymbolic, a function of its own called `step` would be the C library's. And
     * unless they are hidden, C++'s inline variables are shared between plug-ins. */
    gb_add_words(&build->compile,
                 "-O3 -march=native -shared -fPIC -fvisibility=hidden -Wl,-Bsymbolic -MMD -I");
    gb_add_word(&build->compile, build->directory);
    return written;
}

/* The newest that the compiler knows. Its own default comes last, for sources that newer ones
 * refuse. */
static void add_standard(const gb_language *language, gb_build *build) {
    static const char *const standards[] = {"-std=gnu++2c", "-std=gnu++2b", "-std=gnu++2a"};
    const char *flags = getenv(language->flags_variable);
    build->has_other_way = strcmp(language->dialect, "c++") == 0 &&
                           !(flags && strstr(flags, "-std=")) &&
                           build->attempt < GB_COUNT(standards);
    if (build->has_other_way)
        gb_add_word(&build->compile, standards[build->attempt]);
}

static void add_more_sources(gb_build *build) {
    for (const char *more = build->more_sources; more && *more; more += strlen(more) + 1)
        gb_add_word(&build->compile, more);
}

static bool plan_c(const gb_language *language, gb_build *build, gb_error *error) {
    gb_buffer *compile = &build->compile;
    if (!gb_add_executable(compile, language->compiler, error))
        return false;
    if (build->is_plugin && !add_plugin_flags(language, build, error))
        return false;
    add_standard(language, build);
    gb_add_words(compile, build->is_plugin ? "-o" : "-O2 -DONLINE_JUDGE -o");
    gb_add_word(compile, build->binary);
    gb_add_word(compile, "-x");
    gb_add_word(compile, language->dialect);
    gb_add_word(compile, build->path);
    gb_add_words(compile, "-x none");
    add_more_sources(build);
    if (build->more_sources) {
        gb_format_word(compile, "-I%.*s", (int)(strrchr(build->path, '/') - build->path),
                       build->path);
    }
    gb_add_words(compile, getenv(language->flags_variable));
    gb_add_words(compile, build->keeps_assertions ? "-UNDEBUG -lm" : "-lm");
    gb_add_word(&build->run, build->binary);
    return true;
}

static bool plan_rust(const gb_language *language, gb_build *build, gb_error *error) {
    if (!gb_add_executable(&build->compile, language->compiler, error))
        return false;
    gb_add_words(&build->compile, "-O --edition 2021 --crate-name solution -o");
    gb_add_word(&build->compile, build->binary);
    gb_add_word(&build->compile, build->path);
    gb_add_word(&build->run, build->binary);
    return true;
}

/* Besides checking the syntax, this finds the real interpreter: `python3` is often a version
 * manager's script, whose own time would count in every case. */
static const char python_check[] =
    "import sys, traceback, warnings\n"
    "warnings.simplefilter('ignore')\n"
    "try:\n"
    "    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')\n"
    "except (SyntaxError, ValueError):\n"
    "    traceback.print_exc(0)\n"
    "    sys.exit(1)\n"
    "print(sys.executable)\n";

/* Puts the source's folder after the standard library, where a rival's heapq.py can shadow nothing.
 */
static const char python_start[] =
    "import sys; del sys.argv[0]; __file__ = sys.argv[0]\n"
    "sys.path = [each for each in sys.path if each] + [__file__.rpartition('/')[0]]\n"
    "exec(compile(open(__file__, 'rb').read(), __file__, 'exec'))\n";

static bool plan_python(const gb_language *language, gb_build *build, gb_error *error) {
    if (!gb_add_executable(&build->compile, language->compiler, error))
        return false;
    gb_add_words(&build->compile, "-I -c");
    gb_add_word(&build->compile, python_check);
    gb_add_word(&build->compile, build->path);
    gb_add_word(&build->run, "-B");
    if (build->has_rivals) {
        gb_add_word(&build->run, "-c");
        gb_add_word(&build->run, python_start);
    }
    return gb_add_absolute_path(&build->run, build->path, error);
}

/* javac wants the file named after its public class. */
static bool plan_javac(const gb_language *language, gb_build *build, const gb_java_names *names,
                       gb_error *error) {
    if (!gb_buffer_printf(&build->copy, "%s/%s.java", build->directory, names->file))
        return gb_fail_memory(error);
    bool copied = build->attempt || gb_write_file(NULL, build->copy.data, &(gb_file_options){0},
                                                  gb_buffer_content(&build->source), error);
    if (!copied || !gb_add_executable(&build->compile, language->compiler, error))
        return false;
    gb_add_words(&build->compile, "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -proc:none");
    gb_add_words(&build->compile, gb_is_utf8(build->source.data, build->source.size)
                                      ? "-encoding UTF-8"
                                      : "-encoding ISO-8859-1");
    /* As the class path too, so that other sources in the user's directory stay out of it. */
    const char *const options[] = {"-d", "-cp"};
    for (size_t i = 0; i < GB_COUNT(options); i++) {
        gb_add_word(&build->compile, options[i]);
        gb_add_word(&build->compile, build->directory);
    }
    /* They come in only if it does not build alone. */
    build->has_other_way = !build->attempt;
    if (build->attempt) {
        const char *slash = strrchr(build->path, '/');
        gb_add_word(&build->compile, "-sourcepath");
        gb_format_word(&build->compile, "%.*s.", slash ? (int)(slash - build->path) + 1 : 0,
                       build->path);
    }
    gb_add_word(&build->compile, build->copy.data);
    add_more_sources(build);
    return true;
}

static bool plan_java(const gb_language *language, gb_build *build, gb_error *error) {
    enum {
        MACHINE_MB = 128, /* for the virtual machine and a stack, beside the heap, as in DOMjudge */
        MAX_STACK_MB = 1024
    };
    gb_java_names names;
    gb_java_find_names(build->source.data, &names);
    if (!plan_javac(language, build, &names, error) ||
        !gb_add_executable(&build->run, "java", error))
        return false;
    /* With a heap that fits the limit, garbage is collected before it counts as memory used. */
    uint64_t limit = build->memory_limit >> 20;
    uint64_t heap = GB_MAX(limit, 8);
    build->runtime_bytes = (uint64_t)MACHINE_MB << 20;
    gb_format_word(&build->run, "-Xmx%" PRIu64 "m", heap);
    gb_format_word(&build->run, "-Xss%" PRIu64 "m", GB_MIN(limit, MAX_STACK_MB));
    gb_add_words(&build->run, "-XX:+UseSerialGC -XX:NewRatio=7 -XX:-UsePerfData "
                              "-Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true -cp");
    gb_add_word(&build->run, build->directory);
    gb_add_word(&build->run, build->main_class ? build->main_class : names.main_class);
    return true;
}

static bool plan_scripts(const gb_language *language, gb_build *build, gb_error *error) {
    (void)language, (void)error;
    gb_add_words(&build->compile, "/bin/sh -c");
    gb_add_word(
        &build->compile,
        "cd \"${0%/*}\" && if [ -f build ]; then chmod +x build && ./build; fi && chmod +x run");
    gb_add_word(&build->compile, build->path);
    /* The shell also runs a script that has no #! line. */
    gb_add_words(&build->run, "/bin/sh -c");
    gb_add_word(&build->run, "exec \"$0\" \"$@\"");
    gb_format_word(&build->run, "%.*s/run", (int)(strrchr(build->path, '/') - build->path),
                   build->path);
    return true;
}

const gb_language gb_scripts = {.plan = plan_scripts};
const gb_language gb_pypy = {.plan = plan_python, .compiler = "pypy3", .prints_interpreter = true};

static const gb_language languages[] = {
    {".c ", "CFLAGS", plan_c, "cc", "c", false},
    {".C .cpp .cc .cxx .c++ ", "CXXFLAGS", plan_c, "c++", "c++", false},
    {".py .py3 ", NULL, plan_python, "python3", NULL, true},
    {".java ", NULL, plan_java, "javac", NULL, false},
    {".rs ", NULL, plan_rust, "rustc", NULL, false},
};

static const gb_language *find_language(const char *extension,
                                        char *(*search)(const char *, const char *)) {
    for (size_t i = 0; i < GB_COUNT(languages); i++) {
        const char *found = search(languages[i].extensions, extension);
        if (found && found[strlen(extension)] == ' ')
            return &languages[i];
    }
    return NULL;
}

const gb_language *gb_language_of(const char *path) {
    const char *extension = strrchr(path, '.');
    if (!extension)
        return NULL;
    /* Only .c and .C differ by their case. */
    const gb_language *exact = find_language(extension, strstr);
    return exact ? exact : find_language(extension, strcasestr);
}

const char *gb_extension_of(const char *path) {
    const char *extension = strrchr(path, '.');
    if (!extension || strchr(extension, '/'))
        return "";
    char line[256] = "";
    FILE *file = strcasecmp(extension, ".py") == 0 ? fopen(path, "re") : NULL;
    bool is_python2 = file && fgets(line, sizeof line, file) && gb_has_prefix(line, "#!") &&
                      (strstr(line, "python2") || strstr(line, "pypy2"));
    if (file)
        fclose(file);
    return is_python2 ? ".py2" : extension;
}
