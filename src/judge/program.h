/* Other people's programs: finding them, and making them ready to run. */
#pragma once

#include "judge/runner.h"
#include "judge/sandbox.h"

typedef struct gb_program {
    char *path;         /* as given */
    const char *file;   /* borrowed: where it lies, in a folder of its own, if `path` only names it;
                           or NULL */
    const char *folder; /* borrowed: that folder, or NULL */
    const char *more_sources; /* borrowed: beside it, as words up to an empty one; or NULL */
    const char *main_class;   /* borrowed: Java's, or NULL to look for it */
    const struct gb_language *language; /* NULL: it needs no building */
    gb_buffer words;                    /* the command that runs it: see words.h */
    gb_buffer grants;                   /* what it may read, once it is built: see reach.h */
    uint64_t tools_id, modules_id; /* digests of its interpreter's packages, and of its modules */
    uint64_t runtime_bytes; /* memory that its virtual machine takes, and that is not charged */
    bool is_free;           /* it is not held to its grants */
    bool is_plugin;         /* to be built as a shared object */
    bool is_command;        /* as typed after "--" */
    bool is_users_file;     /* `path` leads to it */
    bool interpreted;       /* the user chose the first of its words, by "--" or --language */
    gb_status status;       /* `compile-error`, or `error` if building could not even be tried */
    char *message;          /* why */
} gb_program;

static inline const char *gb_program_file(const gb_program *program) {
    return program->file ? program->file : program->path;
}

/* For gb_runner_run. */
static inline const gb_buffer *gb_program_grants(const gb_program *program) {
    return program->is_free ? NULL : &program->grants;
}

static inline const char *gb_program_failure(const gb_program *program) {
    return program->message ? program->message : "out of memory";
}

/* All zero is an empty list. */
typedef struct gb_programs {
    gb_program *items;
    size_t count;
    gb_strings interpreters; /* the caller's: each is EXT=COMMAND */
    gb_sandbox *sandbox;     /* the caller's, settled before the build. Only a plug-in has none */
    /* Checkers and the like. They keep their assertions whatever the flags say, for they reject by
     * them, and may use the run's other programs as modules. */
    bool is_jury;
    gb_buffer passed_over;      /* as words: the files of a directory that are no solutions */
    gb_runner *directory_owner; /* its directory holds what was built */
} gb_programs;

/* The command of the last --language for the extension, or NULL. */
const char *gb_interpreter_of(gb_strings interpreters, const char *extension);

/* A source or an executable. */
bool gb_programs_add_file(gb_programs *programs, const char *path, gb_error *error);
/* A program that `name` only names. One that cannot be run gets the status `error`. */
bool gb_programs_add_copy(gb_programs *programs, const char *name, const char *file,
                          const char *more_sources, gb_error *error);
/* The same, or all the sources below a directory, in natural order. */
bool gb_programs_add(gb_programs *programs, const char *path, gb_error *error);
/* A command as the user typed it, ending in NULL. */
bool gb_programs_add_command(gb_programs *programs, const char *const *typed, gb_error *error);

void gb_programs_free(gb_programs *programs);

/* Builds the sources among the programs, several at once, and finds what each may read. One that
 * does not build gets its status and message, and stops no other. `limits` are those that they will
 * run under. After an interrupt some may be unbuilt, but then nothing runs any more. */
bool gb_programs_build(gb_programs *programs, const gb_limits *limits, unsigned threads,
                       const gb_cancel *cancel, gb_error *error);

/* A digest of the files that the programs came from, in any order and on any machine. */
uint64_t gb_programs_digest(const gb_programs *programs);
