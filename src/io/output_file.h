/* Files that appear whole or not at all: written under a hidden name, then renamed. Errors name the
 * file. */
#pragma once

#include "io/sink.h"

#include <limits.h>
#include <sys/stat.h>

typedef struct gb_file_options {
    gb_compression compression;
    bool sync;         /* flush the file before its rename, and the directory after */
    bool replace;      /* else an existing name is an error. Only output/gate.c sets it */
    bool stamp;        /* see gb_is_stamped */
    bool keep_if_same; /* with `replace`: a file that holds these very bytes is only stamped anew */
    const char *owner; /* see gb_temporary_name */
    const char *permissions; /* a file to take them from, if it exists; or NULL */
} gb_file_options;

/* Makes missing directories. Afterwards `sink` holds the size. */
bool gb_write_file(gb_sink *sink, const char *path, const gb_file_options *options,
                   gb_content content, gb_error *error);

/* A stamped file has a digest of its date and size in the last digits of its date, where any later
 * change destroys it. So this proves that a file is still as gridbatch wrote it. A copy, or a file
 * system with coarse dates, loses the proof. */
bool gb_is_stamped(const struct stat *status);

/* Where a path that the user named leads. */
typedef struct gb_place {
    char path[PATH_MAX]; /* with no link at its end; there need be no such file */
    int fd;              /* for "-", /dev/stdout and the like; else -1 */
    bool is_stream;      /* a descriptor, a device or a pipe: written to, and never replaced */
} gb_place;

bool gb_find_place(const char *path, gb_place *place, gb_error *error);
bool gb_write_stream(const gb_place *place, gb_content content, gb_error *error);
