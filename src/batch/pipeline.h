/* The one way that a case takes: read, answer, write, check. `run`, `verify` and `judge` are
 * settings of it. */
#pragma once

#include "batch/loop.h"
#include "compare/texts.h"
#include "output/destination.h"

/* How another program answers, through worker->runner. The library has none of this. */
typedef struct gb_program_steps {
    const void *context;
    /* Sets the standard input. */
    bool (*feed)(struct gb_runner *runner, gb_sink *sink, gb_content input, gb_error *error);
    /* Runs the record's solution. True if it kept its limits and exited with 0. */
    bool (*run)(const void *context, gb_worker *worker, gb_record *record);
    const gb_file *(*output)(const struct gb_runner *runner);
    /* A quick way to see that the output is this file, byte for byte. False says nothing. */
    bool (*output_is)(const struct gb_runner *runner, const gb_file *file, gb_source *source);
    /* Asks a checker program about an input, an output and an answer. NULL if there is none. */
    bool (*check)(const void *context, gb_worker *worker, const gb_content files[3],
                  gb_record *record);
} gb_program_steps;

typedef struct gb_pipeline {
    const gb_set *set;
    gb_problem problem;
    const gb_program_steps *program; /* NULL: the problem answers */
    bool inputs_are_bytes;           /* for a program: the problem only explains differences */
    gb_comparison comparison;        /* of a program's output */
    gb_destination *destination;     /* NULL: write nothing */
    bool needs_expected;             /* even with a checker */
    bool update, force, verify;
    const char *outputs; /* with `verify`: a directory of outputs to judge too; or NULL */
} gb_pipeline;

void gb_pipeline_run(const gb_pipeline *pipeline, gb_worker *worker, const gb_case *item,
                     gb_record *record);
/* Over the set's cases, for a pipeline without a program. */
gb_job gb_pipeline_job(gb_pipeline *pipeline);
/* What it checks, but for the names of programs. */
gb_checks gb_pipeline_checks(const gb_pipeline *pipeline);
