/* Files and buffers as content to write, and small files as buffers. */
#pragma once

#include "io/sink.h"
#include "io/source.h"

/* Copies are held in memory, which a tiny gzip file must not be able to fill. */
#define GB_MOST_UNPACKED_BYTES (UINT64_C(4) << 30)

typedef struct gb_file_copy {
    gb_source *source; /* to read it through */
    const gb_file *file;
    gb_source_mode mode;
} gb_file_copy;

/* The arguments must outlive the content. Errors in reading name the file. */
gb_content gb_file_content(const gb_file_copy *copy);
gb_content gb_buffer_content(const gb_buffer *buffer);
gb_content gb_no_content(void);

/* Replaces `text` with all that an open source has left. Errors name no file. */
bool gb_read_rest(gb_source *source, gb_buffer *text, gb_error *error);
/* The same, but no more than `most` bytes. */
bool gb_read_up_to(gb_source *source, size_t most, gb_buffer *text, gb_error *error);
/* Chains a digest of the file's stored bytes to *id. */
bool gb_digest_file(const char *path, uint64_t *id, gb_error *error);
/* Replaces `text` with at most `most` bytes from the file's start. Errors name the file. */
bool gb_load_start(const gb_file *file, gb_source_mode mode, size_t most, gb_buffer *text,
                   gb_error *error);
/* The same, without the white space at the end. */
bool gb_read_message(const gb_file_copy *copy, size_t most, gb_buffer *text, gb_error *error);
