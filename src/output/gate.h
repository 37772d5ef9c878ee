/* The one gate for replacing or removing a file that exists. Whatever the options say, and however
 * little of a set was named, it protects inputs, programs and other cases' expected files. */
#pragma once

#include "io/output_file.h"
#include "set/set.h"

/* What is known of the files around. All zero knows only what the file system tells. */
typedef struct gb_gate {
    const gb_set *set; /* or NULL */
    gb_strings read;   /* further files that the command reads or runs; an item may be NULL */
    gb_buffer uses;    /* see gb_gate_note_uses; the caller frees it */
} gb_gate;

typedef enum gb_purpose {
    GB_FOR_OUTPUT,   /* a file in an output directory. A link there is itself replaced */
    GB_FOR_EXPECTED, /* the case's own expected file. A link is followed */
    GB_FOR_NAMED,    /* a report, picture or message that the user named. A link is followed */
    GB_FOR_PAIR      /* either file of a generated case, whose name was asked to be replaced */
} gb_purpose;

/* What an output directory's list says of a file. */
typedef enum gb_origin {
    GB_UNLISTED,
    GB_CHANGED,  /* since gridbatch wrote it */
    GB_UNSEALED, /* so that it may have changed */
    GB_AS_WRITTEN
} gb_origin;

typedef struct gb_target {
    const char *path;
    gb_purpose purpose;
    const gb_case *item; /* for an expected file */
    gb_origin origin;    /* for an output */
} gb_target;

/* Before expected files are replaced: notes where each file of the set really lies, and whose it
 * is. */
bool gb_gate_note_uses(gb_gate *gate, gb_error *error);

/* True if there is no such file, or it may be replaced. Threads may call these at once. */
bool gb_gate_allows(const gb_gate *gate, const gb_target *target, gb_error *error);
/* Writes the file if that is allowed. Where a link is followed, the old permissions are kept, and
 * a stream is simply written to. */
bool gb_gate_write(const gb_gate *gate, const gb_target *target, gb_sink *sink,
                   gb_file_options options, gb_content content, gb_error *error);
/* The same for GB_FOR_NAMED, with a sink of its own. */
bool gb_gate_write_named(const gb_gate *gate, const char *path, gb_content content,
                         gb_error *error);

typedef enum gb_report_kind {
    GB_NO_REPORT,
    GB_STORED_RUN, /* as JSON, which other commands read */
    GB_OTHER_REPORT
} gb_report_kind;

/* By the file's first bytes. */
gb_report_kind gb_report_kind_of(const char *path);
