#pragma once

#include "base/error.h"

#include <string.h>

/* Whether a path is the first `size` bytes of `folder`, or lies below that. Both are real paths. */
static inline bool gb_path_lies_in(const char *path, const char *folder, size_t size) {
    return strncmp(path, folder, size) == 0 && (size <= 1 || path[size] == '/' || !path[size]);
}

/* Like mkdir -p. With `sync` each new directory's entry is flushed to the disk. */
bool gb_make_directory(const char *path, bool sync, gb_error *error);
/* Does that for the directory that `path` lies in. */
bool gb_make_parent_directory(const char *path, bool sync, gb_error *error);
/* Flushes the directory that `path` lies in. The error names no file. */
bool gb_sync_parent_directory(const char *path, gb_error *error);

/* A new private directory under TMPDIR. The caller removes it and frees the absolute path. */
char *gb_make_scratch_directory(gb_error *error);
/* Removes all that it can, following no link and entering no other file system. */
void gb_remove_tree(const char *path);
