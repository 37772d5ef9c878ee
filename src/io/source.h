/* A stream of bytes, read through a window that stays in the L2 cache. A compression is told by its
 * first bytes and undone. Errors do not name the file: the caller knows it (gb_fail_in). */
#pragma once

#include "base/buffer.h"
#include "base/cancel.h"

typedef enum gb_source_mode {
    GB_SOURCE_STORED, /* the bytes as they are, even if compressed */
    GB_SOURCE_BYTES,  /* uncompressed */
    GB_SOURCE_TEXT    /* uncompressed, without a byte-order mark, and UTF-16 turned into UTF-8 */
} gb_source_mode;

typedef struct gb_file {
    const char *path;           /* to open; NULL if there is no such file */
    const char *label;          /* to show: the path, or "ARCHIVE/MEMBER" for an archive's */
    const struct gb_file *next; /* a further expected file with the same content, or NULL */
    bool never_gzip;            /* its bytes are its content, as with a program's output */
    bool dangled; /* a link that led nowhere when it was listed: the run may write its target */
    const gb_buffer *memory;            /* if not NULL, the content lies here instead */
    const struct gb_inner_file *member; /* or here; the path then only tells it from others */
} gb_file;

/* All zero is a closed source. It may be opened again and again, and keeps its memory. */
typedef struct gb_source {
    const char *next, *end; /* the window; the reader advances `next`. GB_KERNEL_SLACK bytes past
                               `end` may be read, and mean nothing. */
    bool ended;             /* nothing follows the window */
    bool compressed;        /* the stored bytes are */
    uint64_t stored_bytes;  /* taken from the file so far */
    const gb_cancel *cancel;
    struct gb_source_state *state;
} gb_source;

/* Each closes what was open and fills the window once. gb_source_open takes regular files only, so
 * it never blocks; gb_source_open_any takes pipes too, and "-". The others leave `fd` open and need
 * `bytes` until the source is closed. */
bool gb_source_open(gb_source *source, const char *path, gb_source_mode mode, gb_error *error);
bool gb_source_open_file(gb_source *source, const gb_file *file, gb_source_mode mode,
                         gb_error *error);
bool gb_source_open_any(gb_source *source, const char *path, gb_source_mode mode, gb_error *error);
bool gb_source_open_fd(gb_source *source, int fd, gb_source_mode mode, gb_error *error);
bool gb_source_open_memory(gb_source *source, const void *bytes, size_t size, gb_source_mode mode,
                           gb_error *error);

/* Reads on until the window holds `wanted` bytes or the stream has ended. The window may move.
 * Damaged compression is a content error; a file that shrinks meanwhile is a system error. */
bool gb_source_fill(gb_source *source, size_t wanted, gb_error *error);

/* Moves the window to the caller's memory and reads on there, which spares a copy of bytes that are
 * to stay. `size` is at least 4 more than the window holds. Give the memory back before anything
 * else is done with the source, even after a failure: what is left then moves to its own. */
bool gb_source_borrow(gb_source *source, char *memory, size_t size, gb_error *error);
void gb_source_give_back(gb_source *source);

static inline size_t gb_source_available(const gb_source *source) {
    return (size_t)(source->end - source->next);
}

/* The size of the open file, even if it was not read to its end. */
uint64_t gb_source_stored_size(const gb_source *source);

/* Damaged compression yields nonsense before its checksum fails. For a caller that met nonsense:
 * reads on for a while, and replaces `error` if the damage shows. */
bool gb_source_finds_damage(gb_source *source, gb_error *error);

/* Reads a member that has a checksum to its end first, so that its owner learns of damage. */
void gb_source_close(gb_source *source);
/* Closes without that, for a file that will be read again before anything rests on it. */
void gb_source_abandon(gb_source *source);
void gb_source_free(gb_source *source);
