/* Files that appear whole or not at all: written under a hidden name, then renamed. Errors name the
 * file. */
#pragma once

#include "io/sink.h"

#include <limits.h>
#include <sys/stat.h>

typedef struct gb_file_options {
    gb_compression compression;
    bool flush;        /* the file before its rename, so that it is whole after a power cut */
    bool sync;         /* that, and its directory afterwards */
    bool replace;      /* else an existing name is an error. Only for what output/gate.h allows */
    const char *owner; /* see gb_temporary_name */
    const char *permissions; /* a file to take them and the owner from, if it exists; or NULL */
} gb_file_options;

/* Makes missing directories. Afterwards `sink` holds the size; it may be NULL. */
bool gb_write_file(gb_sink *sink, const char *path, const gb_file_options *options,
                   gb_content content, gb_error *error);

/* Whether the file holds the content already. With `touch` it then gets a new date, as if it had
 * been written. Afterwards `sink` holds the size. */
bool gb_file_holds(gb_sink *sink, const char *path, const gb_file_options *options,
                   gb_content content, bool touch);

/* Fails as writing the file would at its start. Makes missing directories. */
bool gb_try_to_create(const char *path, const gb_file_options *options, gb_error *error);

/* Where a path that the user named leads. */
typedef struct gb_place {
    char path[PATH_MAX]; /* with no link at its end; there need be no such file */
    int fd;              /* for "-", /dev/stdout and the like; else -1 */
    bool is_stream; /* a descriptor, device, pipe or CI summary: added to, and never replaced */
} gb_place;

bool gb_find_place(const char *path, gb_place *place, gb_error *error);
bool gb_write_stream(const gb_place *place, gb_content content, gb_error *error);
