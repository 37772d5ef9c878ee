/* What the Kattis format reads from a file's name: whether it counts, and its language. */
#include "package/parts.h"

#include "base/numbers.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

size_t gb_kattis_ignored_size(const char *name) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
    for (const char *part = name; *part; part += *part == '/') {
        char text[NAME_MAX + 1] = "";
        size_t size = strcspn(part, "/");
        memcpy(text, part, GB_MIN(size, NAME_MAX));
        part += size;
        /* The format's own table of languages has this ending. */
        size_t plain_size = gb_has_suffix(text, ".c++") ? size - 2 : size;
        /* Setters park files under these endings. */
        if (*text == '-' || strspn(text, allowed) < plain_size ||
            gb_has_suffix(text, ".template") || gb_has_suffix(text, ".disabled") ||
            gb_layout_is_backup(text))
            return (size_t)(part - name);
    }
    return 0;
}

/* The first row of a code has its plainest ending, and the first row of an ending has its code. */
static const struct {
    const char *code, *extension;
} languages[] = {{"c", ".c"},
                 {"cpp", ".cpp"},
                 {"cpp", ".cc"},
                 {"cpp", ".cxx"},
                 {"cpp", ".c++"},
                 {"cpp", ".C"},
                 {"python3", ".py3"},
                 {"python3", ".py"},
                 {"python2", ".py2"},
                 {"java", ".java"},
                 {"rust", ".rs"},
                 {"ada", ".adb"},
                 {"algol68", ".a68"},
                 {"apl", ".apl"},
                 {"bash", ".sh"},
                 {"cobol", ".cob"},
                 {"crystal", ".cr"},
                 {"csharp", ".cs"},
                 {"d", ".d"},
                 {"dart", ".dart"},
                 {"elixir", ".ex"},
                 {"erlang", ".erl"},
                 {"forth", ".fth"},
                 {"fortran", ".f90"},
                 {"fsharp", ".fs"},
                 {"gerbil", ".ss"},
                 {"go", ".go"},
                 {"haskell", ".hs"},
                 {"javascript", ".js"},
                 {"julia", ".jl"},
                 {"kotlin", ".kt"},
                 {"lisp", ".lisp"},
                 {"lisp", ".cl"},
                 {"lua", ".lua"},
                 {"modula2", ".mod"},
                 {"nim", ".nim"},
                 {"objectivec", ".m"},
                 {"ocaml", ".ml"},
                 {"odin", ".odin"},
                 {"pascal", ".pas"},
                 {"prolog", ".pl"},
                 {"perl", ".pl"},
                 {"perl", ".pm"},
                 {"php", ".php"},
                 {"racket", ".rkt"},
                 {"ruby", ".rb"},
                 {"scala", ".scala"},
                 {"simula", ".sim"},
                 {"smalltalk", ".st"},
                 {"snobol", ".sno"},
                 {"swift", ".swift"},
                 {"typescript", ".ts"},
                 {"visualbasic", ".vb"},
                 {"zig", ".zig"},
                 {"cgmp", ".c"},
                 {"cppgmp", ".cpp"},
                 {"javaalgs4", ".java"},
                 {"octave", ".m"},
                 {"python3numpy", ".py3"},
                 /* DOMjudge's further ones. */
                 {"awk", ".awk"},
                 {"bash", ".bash"},
                 {"fortran", ".f95"},
                 {"javascript", ".mjs"},
                 {"pascal", ".p"},
                 {"prolog", ".plg"}};

const char *gb_kattis_language_of(const char *extension) {
    for (size_t i = 0; i < GB_COUNT(languages); i++)
        if (strcmp(extension, languages[i].extension) == 0)
            return languages[i].code;
    return NULL;
}

const char *gb_kattis_extension_of(const char *language) {
    for (size_t i = 0; i < GB_COUNT(languages); i++)
        if (strcmp(language, languages[i].code) == 0)
            return languages[i].extension;
    return NULL;
}

bool gb_kattis_is_source(const gb_package *package, const char *name) {
    const char *extension = strrchr(name, '.');
    if (!extension || gb_has_suffix(name, ".h") || gb_has_suffix(name, ".hpp"))
        return false;
    return gb_interpreter_of(package->interpreters, extension) ||
           gb_kattis_language_of(extension) || gb_layout_is_source(name);
}

bool gb_kattis_is_program(const gb_package *package, const char *name, bool with_scripts) {
    const gb_entry *file;
    for (size_t at = 0; (file = gb_package_next_in(package, name, &at));) {
        const char *each = gb_package_name(package, file), *base = each + gb_layout_of(each).base;
        /* What cannot be read may be anything, and must fail in the open. */
        if (file->kind != GB_ENTRY_FILE || gb_kattis_is_source(package, each) ||
            (with_scripts && (!strcmp(base, "build") || !strcmp(base, "run"))))
            return true;
    }
    return false;
}
