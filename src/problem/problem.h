/* A problem as the pipeline sees it. What a case consists of, only its problem knows. Errors do not
 * name the file: the caller knows it. */
#pragma once

#include "io/sink.h"
#include "io/source.h"
#include "problem/diff.h"

/* One thread's case at hand, at the start of whatever its problem keeps from case to case. Reading
 * fills it, as far as it gets. */
typedef struct gb_instance {
    const struct gb_problem_type *type;
    const char *problem; /* its name, or NULL */
    uint32_t rows, cols;
    unsigned title_lines; /* skipped above the header */
    bool many_answers;    /* are right, so that comparing texts cannot tell */
    bool reads_bytes;     /* its inputs are no text, so they are opened as GB_SOURCE_BYTES */
    /* If not NULL, the input can be read again from here, so the problem need not keep it. */
    const gb_file *origin;
} gb_instance;

typedef struct gb_verdict {
    bool right;
    bool malformed; /* wrong, and not even of an answer's shape and characters */
    bool fits; /* it has the whole shape and characters of this case's answer; unset by plug-ins */
    gb_error reason; /* if wrong: the cause, with its line and column in the text */
    gb_diff *diff;   /* if wrong at a cell; the caller frees it */
} gb_verdict;

/* Sources come open as GB_SOURCE_TEXT. */
typedef struct gb_problem_type {
    gb_instance *(*open)(const void *definition, const gb_cancel *cancel, gb_error *error);
    void (*close)(gb_instance *instance);
    /* As a gb_probe. */
    bool (*look)(const void *definition, gb_source *source, bool *is_case, gb_error *error);
    bool (*read)(gb_instance *instance, gb_source *source, gb_error *error);
    /* A digest of what the case means: the same however its file is spelled or compressed. */
    uint64_t (*input_id)(const gb_instance *instance);
    /* A content error refuses the input. */
    bool (*solve)(gb_instance *instance, gb_error *error);
    /* The clean form of the case, and the text of its answer, as gb_content. */
    bool (*write_input)(gb_sink *sink, const void *instance, gb_error *error);
    bool (*write_answer)(gb_sink *sink, const void *instance, gb_error *error);
    /* Judges a text as an answer to the solved case. False only if no verdict was reached. */
    bool (*judge)(gb_instance *instance, gb_source *source, gb_role role, gb_verdict *verdict,
                  gb_error *error);
    /* May be NULL. A digest that is quicker than that of the text: of the own answer, or with a
     * source, of the answer there. False unless that is, byte for byte, as it would be written. */
    bool (*answer_id)(gb_instance *instance, gb_source *source, uint64_t *id);
    double memory_per_byte; /* the most that an instance holds, for each byte of its input */
} gb_problem_type;

typedef struct gb_problem {
    const gb_problem_type *type;
    const void *definition;
    const char *name; /* NULL if each file tells its own */
    /* Tells its code from other versions of it. NULL if that is gridbatch's. */
    uint64_t (*identify)(const void *definition);
    bool looks_loosely; /* so that an answer may well look like a case */
} gb_problem;

static inline gb_source_mode gb_input_mode(const gb_instance *instance) {
    return instance->reads_bytes ? GB_SOURCE_BYTES : GB_SOURCE_TEXT;
}

static inline gb_content gb_input_content(const gb_instance *instance) {
    return (gb_content){instance->type->write_input, instance};
}

static inline gb_content gb_answer_content(const gb_instance *instance) {
    return (gb_content){instance->type->write_answer, instance};
}
