/* Files that appear whole or not at all: written under a hidden name, then renamed. Errors name the
 * file. */
#pragma once

#include "io/sink.h"

/* Temporary names are this, the owner, a dot and a unique ending. */
#define GB_TEMPORARY_PREFIX ".gridbatch-tmp."

typedef struct gb_file_options {
    gb_compression compression;
    bool sync;          /* flush the file before its rename, and the directory after */
    bool keep_existing; /* fail rather than replace a file */
    bool in_place;      /* write to where a link points, and keep the old file's permissions */
    const char *owner;  /* tells whose leftovers are whose; no dots; may be NULL */
} gb_file_options;

/* Makes missing directories. Afterwards `sink` holds the size. */
bool gb_write_file(gb_sink *sink, const char *path, const gb_file_options *options,
                   gb_content content, gb_error *error);

/* For a path that the user named outright: replaced in place, except that "-" is standard output
 * and that a device or pipe is simply written to. */
bool gb_write_named_file(const char *path, bool sync, gb_content content, gb_error *error);
