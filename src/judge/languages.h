/* How the sources of each language are built and run. */
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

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

/* Telling a solution's own modules from solutions. */

/* Whether a file with this text may be a whole solution. In doubt it may. */
bool gb_may_answer(const char *path, const char *text);
/* Whether a source of its language in the same folder uses this one. */
bool gb_is_used_beside(const char *path);
/* Whether it also has no way to answer by itself. In doubt it is none, so that no submission
 * vanishes. */
bool gb_is_helper(const char *path);
/* Whether a source is not empty, and has a `main` if its language needs one. */
bool gb_may_start(const char *path);

/* The names that it takes to build and run a Java source, whatever its file is called. */

enum {
    GB_JAVA_NAME_MAX = 512
};

typedef struct gb_java_names {
    char file[GB_JAVA_NAME_MAX];       /* its public class, without ".java" */
    char main_class[GB_JAVA_NAME_MAX]; /* as `java` takes it: "contest.Outer$Inner" */
} gb_java_names;

/* What is not found is "Main". Of several classes with a main method, the public one wins, then
 * Main, then the first. */
void gb_java_find_names(const char *source, gb_java_names *names);
