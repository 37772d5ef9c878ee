/* The one way that a case takes: read, answer, write, check. `run`, `verify` and `judge` are
 * settings of it. What answers and what checks are two tables, chosen before the loop.
 *
 * Each step times itself into the record. One that returns false has given the record its status
 * and message. */
#pragma once

#include "batch/loop.h"
#include "compare/texts.h"
#include "output/destination.h"

/* One case on its way. */
typedef struct gb_step {
    const struct gb_pipeline *pipeline;
    gb_worker *worker;
    const gb_case *item;
    gb_record *record;
    const gb_file *output; /* the answer at hand; NULL if that is the problem's own */
    bool fits;             /* as in the problem's last gb_verdict */
    gb_file kept;          /* see gb_step_keep_output */
    gb_buffer kept_bytes;
} gb_step;

typedef struct gb_answering {
    bool (*read)(gb_step *at);
    bool (*answer)(gb_step *at);
    /* A quick way to see that the answer is this file, byte for byte. False says nothing. */
    bool (*answer_is)(const gb_step *at, const gb_file *file);
    bool any_bytes; /* may be its answer, so that a plain output is never taken for gzip */
} gb_answering;

typedef struct gb_checking {
    const char *name; /* for reports; NULL where the comparison tells */
    /* Makes sure that there is something right to hold an answer against. */
    bool (*prepare)(gb_step *at);
    bool (*check)(gb_step *at);
    bool (*judge_output)(gb_step *at, const gb_file *output);
    /* For updating: whether the answer is fit to be stored, and the expected file right by it. */
    bool (*vet_answer)(gb_step *at);
    bool (*judge_expected)(gb_step *at);
} gb_checking;

typedef struct gb_pipeline {
    const gb_set *set;
    gb_problem problem;
    const gb_answering *answering;
    const gb_checking *checking;
    const void *context;         /* for the tables that run programs */
    gb_comparison comparison;    /* of texts */
    gb_destination *destination; /* NULL: write nothing */
    bool update, force, verify;
    const char *outputs;   /* with `verify`: a directory of outputs to judge too; or NULL */
    const gb_marks *marks; /* on those */
} gb_pipeline;

void gb_pipeline_run(const gb_pipeline *pipeline, gb_worker *worker, const gb_case *item,
                     gb_record *record);
/* Over the set's cases, with plain workers. */
gb_job gb_pipeline_job(gb_pipeline *pipeline);
/* The most by which numbers may differ; negative if they may not. */
double gb_tolerance_of(const gb_comparison *how);
/* What it checks, but for the names of programs. */
gb_checks gb_pipeline_checks(const gb_pipeline *pipeline);

extern const gb_answering gb_problem_answers;
/* The problem holds the expected file against its own answer. */
extern const gb_checking gb_problem_checks;
/* The same by the pipeline's comparison. */
extern const gb_checking gb_compared_checks;
/* For another's answer. The first compares it with the expected file, and asks the problem only
 * about a difference. The second has the problem solve the case first. */
extern const gb_checking gb_text_checks, gb_reference_checks;

/* ---- What tables are made of ---- */

/* Has the problem read the input, and records its name, size and id. */
bool gb_step_read(gb_step *at);
bool gb_step_solve(gb_step *at, gb_phase phase);
/* Solves the case, and makes sure that the expected file, if it is to stay, is right. */
bool gb_step_prepare_reference(gb_step *at);
bool gb_step_needs_expected(gb_step *at);
/* Judges the answer at hand, or the stored one if that was reused. */
bool gb_step_check_output(gb_step *at);
/* Copies the answer at hand, so that it outlasts the next program that is run. */
bool gb_step_keep_output(gb_step *at);
/* For an answer that was held against itself: passes on whether it was accepted. */
bool gb_step_passed_own_check(gb_step *at, bool passed);
bool gb_step_write(gb_step *at);
/* Makes the answer the expected file, unless that is right already. */
bool gb_step_update(gb_step *at);
