/* Runs one program at a time under limits. No process outlives a run. One thread only. */
#pragma once

#include "io/sink.h"
#include "io/source.h"
#include "judge/ending.h"

typedef struct gb_runner gb_runner;

gb_runner *gb_runner_new(const gb_cancel *cancel, gb_error *error);
void gb_runner_free(gb_runner *runner);

/* A private directory, which goes with the runner even if this process is killed. */
const char *gb_runner_directory(const gb_runner *runner);

/* Sets the standard input of the runs that follow. It is a copy, so it leads to no user's file. */
bool gb_runner_feed(gb_runner *runner, gb_sink *sink, gb_content input, gb_error *error);

typedef enum gb_run_place {
    GB_IN_EMPTY_DIRECTORY,
    GB_AS_TOOL /* in the current directory, with standard error joined to the output */
} gb_run_place;

/* The gb_guard bits that this system can hold a program to. With none, none can be confined. */
bool gb_runner_guards(gb_runner *runner, unsigned *guards, gb_error *error);

/* `words` is as in words.h. The program is confined to the grants, unless those are NULL. False if
 * it could not be run, if it failed for want of something that the machine should have given it, or
 * on an interrupt. */
bool gb_runner_run(gb_runner *runner, const gb_buffer *words, const gb_buffer *grants,
                   const gb_limits *limits, gb_run_place place, gb_ending *ending, gb_error *error);

/* What the solution last wrote to standard error, for whoever ran it to keep here. */
gb_phrase *gb_runner_last_words(gb_runner *runner);

/* The standard output of the last run. */
const gb_file *gb_runner_output(const gb_runner *runner);

/* Whether that output is large, and byte for byte the file, read through `source`. A
 * quick way to accept: false says nothing. */
bool gb_runner_output_is(const gb_runner *runner, const gb_file *file, gb_source *source);

uint64_t gb_wall_limit_ns(const gb_limits *limits);
