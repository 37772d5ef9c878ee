/* What one program may read. That is also all that can decide its output, so the same list tells
 * whether a stored output is still this program's. */
#pragma once

#include "judge/program.h"

/* The list of one program, while it is being made. */
typedef struct gb_reach {
    gb_sandbox *sandbox;
    gb_program *program;
    gb_runner *runner; /* for asking tools where they are installed */
    gb_buffer roots;  /* as words: folders that the user named, of which it gets only its modules */
    bool is_jury;     /* it may use the run's other programs as modules */
    bool owns_folder; /* all the sources there are its author's, though they be judged too */
} gb_reach;

/* Grants its sources and modules, and what its command line and the environment name. */
void gb_reach_own_files(gb_reach *reach);
/* Grants a file that the user named as the program's own, or a folder as `kind`. Of a folder that
 * holds something hidden, the program gets only the modules. */
void gb_reach_named(gb_reach *reach, gb_grant_kind kind, const char *path);

/* A digest of a built program's files, modules and interpreter, and of its limits. */
bool gb_program_identify(const gb_program *program, const gb_limits *limits, uint64_t *id,
                         gb_error *error);

/* modules.c */

/* Grants a file of the program, the modules that it names, those that they name, and so on. */
void gb_reach_modules(gb_reach *reach, const char *path);
/* The same for the modules in the roots that a command line names, as in `java Main` or `python3 -m
 * main`. */
void gb_reach_modules_of_command(gb_reach *reach, const gb_buffer *words, bool is_java);

/* tools.c */

/* Grants the installation of the command's first word, which must be the user's choice and no
 * judged program: a known interpreter or compiler is run, to ask it. As a compiler, it also takes
 * the place of a version manager's stand-in. */
void gb_reach_tool(gb_reach *reach, gb_buffer *command, gb_run_place place);
/* Grants the binaries that a script names by their paths, and the interpreters that it names. */
void gb_reach_tools_of(gb_reach *reach, const char *text);
