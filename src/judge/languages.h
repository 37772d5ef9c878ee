/* How the sources of each language are built and run. */
#pragma once

#include "base/buffer.h"

/* One source on its way to a program. The commands are words: see words.h. */
typedef struct gb_build {
    const char *path;         /* of the source, safe as an operand */
    const char *more_sources; /* as in gb_program */
    const char *main_class;
    gb_buffer source;      /* its text */
    const char *directory; /* empty, and kept as long as the program */
    const char *binary;    /* where in it an executable belongs */
    uint64_t memory_limit;
    bool is_plugin, keeps_assertions;
    bool has_rivals;        /* other solutions lie beside it */
    unsigned attempt;       /* from 0 */
    bool has_other_way;     /* the plan's: if this attempt fails, make another */
    uint64_t runtime_bytes; /* the plan's, as in gb_program */
    gb_buffer compile, run;
    gb_buffer copy; /* the path that the compiler knows the source by, if it is another */
} gb_build;

typedef struct gb_language {
    const char *extensions; /* each followed by a blank */
    const char *flags_variable;
    /* Fills both commands. A content error is the source's fault. */
    bool (*plan)(const struct gb_language *language, gb_build *build, gb_error *error);
    const char *compiler, *dialect;
    bool prints_interpreter; /* the compiler's output is the first word of the command that runs */
} gb_language;

/* A Kattis program's `build` script, if it has one, and its `run` script. */
extern const gb_language gb_scripts;
/* Python as most judges run it. No extension leads to it. */
extern const gb_language gb_pypy;

/* By the file's extension. NULL if it is no source. */
const gb_language *gb_language_of(const char *path);
/* With its dot, or "". It is ".py2" for a Python source whose first line asks for Python 2. */
const char *gb_extension_of(const char *path);
