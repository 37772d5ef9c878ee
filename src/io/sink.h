/* A buffered stream of bytes to a descriptor or to memory, optionally as gzip. The first failure
 * sticks and later writes do nothing, so a writer checks only gb_sink_finish. */
#pragma once

#include "base/buffer.h"
#include "base/cancel.h"

typedef enum gb_compression {
    GB_PLAIN,
    GB_GZIP_FAST,      /* the bytes depend on the library and the CPU */
    GB_GZIP_REPEATABLE /* always zlib */
} gb_compression;

/* Text is passed on in whole blocks, so that no write straddles the page cache's large pages. A
 * larger block would not stay in the L2 cache. */
enum {
    GB_SINK_BLOCK_BYTES = 256 * 1024
};

/* All zero is a closed sink. It may be opened again and again, and keeps its memory. */
typedef struct gb_sink {
    char *next, *end;      /* the room that is left */
    uint64_t stored_bytes; /* passed on so far, after compression */
    bool skips_digest;     /* the caller's to set, before opening */
    uint64_t digest;       /* gb_digest of the stored bytes, once finished, unless skipped */
    const gb_cancel *cancel;
    struct gb_sink_state *state;
} gb_sink;

/* The descriptor stays open. Memory is appended to. */
bool gb_sink_open_fd(gb_sink *sink, int fd, gb_compression compression, gb_error *error);
bool gb_sink_open_memory(gb_sink *sink, gb_buffer *memory, gb_compression compression,
                         gb_error *error);

/* For an empty file that is thrown away if writing fails: see gb_sink_expect. */
bool gb_sink_open_new_file(gb_sink *sink, int fd, gb_compression compression, gb_error *error);

/* Writes nothing, but fails unless the descriptor's next bytes are the same. */
bool gb_sink_open_comparison(gb_sink *sink, int fd, gb_compression compression, gb_error *error);

/* For a writer that can make gzip itself: whether the sink is GB_GZIP_FAST and still empty. */
bool gb_sink_takes_gzip(const gb_sink *sink);
/* If so: the size that the library would give a short text. */
size_t gb_sink_try_gzip(gb_sink *sink, const char *text, size_t size);
/* If so: what is written from now on is the gzip stream itself. */
void gb_sink_leave_gzip_to_writer(gb_sink *sink);

/* Says that `size` more bytes will follow, so that a new file can get its blocks at once. ext4 then
 * no longer writes the file out when it is renamed over another: only fsync makes it last. */
void gb_sink_expect(gb_sink *sink, uint64_t size);

/* Room for `size` bytes at sink->next, which the writer then advances. GB_KERNEL_SLACK more may be
 * overwritten. NULL after a failure. */
char *gb_sink_reserve(gb_sink *sink, size_t size);
void gb_sink_write(gb_sink *sink, const void *bytes, size_t size);
void gb_sink_puts(gb_sink *sink, const char *text);
void gb_sink_printf(gb_sink *sink, const char *format, ...) GB_PRINTF(2, 3);

/* Flushes, and reports the first failure, without a file's name. */
bool gb_sink_finish(gb_sink *sink, gb_error *error);
void gb_sink_free(gb_sink *sink);

/* What a file is to hold. `write` returns false only for failures of its own, not the sink's. */
typedef struct gb_content {
    bool (*write)(gb_sink *sink, const void *subject, gb_error *error);
    const void *subject;
} gb_content;

/* Writes the content to an open sink and finishes it. */
bool gb_write_content(gb_sink *sink, gb_content content, gb_error *error);
