/* The stages behind a gb_source. Each pulls bytes from the one before it: file, unpacking, UTF-16.
 */
#pragma once

#include "base/buffer.h"

#include <iconv.h>

enum {
    GB_CHUNK_BYTES = 128 * 1024
};

typedef struct gb_stage gb_stage;
struct gb_stage {
    /* Appends to `out`, within its capacity, which leaves room for 4 bytes or more. It may append
     * nothing and yet not have ended. */
    bool (*pull)(gb_stage *stage, gb_buffer *out, gb_error *error);
    bool ended;
    gb_stage *before;
    gb_buffer pending; /* pulled from `before` */
    size_t used;       /* of `pending` */
};

/* Starts a stage behind `before`, with bytes that were already pulled from that. */
bool gb_stage_attach(gb_stage *stage, gb_stage *before, const char *bytes, size_t size,
                     gb_error *error);
/* Drops what is used of `pending`, and pulls once. */
bool gb_stage_refill(gb_stage *stage, gb_error *error);

/* Archivers pad with zeros, so only what comes before those counts. */
static inline size_t gb_size_before_zeros(const char *bytes, size_t size) {
    while (size && !bytes[size - 1])
        size--;
    return size;
}

/* A file that lies within another, as an archive's members do. Its owner says how it is read. */
typedef struct gb_inner_file {
    const struct gb_inner_access *access;
    uint64_t size;
    bool has_checksum; /* which is checked at its end */
} gb_inner_file;

typedef struct gb_inner_access {
    /* *reader is NULL at first, and is kept for the next file. Close it even after a failure. */
    bool (*open)(gb_stage **reader, const gb_inner_file *file, gb_error *error);
    void (*close)(gb_stage *reader);
    void (*free)(gb_stage *reader);
} gb_inner_access;

typedef struct gb_file_stage {
    gb_stage stage;
    int fd; /* negative for memory */
    const char *memory;
    const char *name; /* or NULL; only while it is being opened */
    uint64_t size;    /* where known beforehand, else 0 */
    uint64_t taken;
    bool never_gzip;
    gb_stage *inner; /* if not NULL, the bytes come from here */
} gb_file_stage;

bool gb_pull_file(gb_stage *stage, gb_buffer *out, gb_error *error);

typedef struct gb_gunzip_stage {
    gb_stage stage;
    void *inflater;
    bool in_member;
    uint64_t padding;
} gb_gunzip_stage;

/* Comes before gb_stage_attach. */
bool gb_gunzip_begin(gb_gunzip_stage *gunzip, gb_error *error);
void gb_gunzip_free(gb_gunzip_stage *gunzip);

typedef struct gb_utf16_stage {
    gb_stage stage;
    iconv_t decoder; /* NULL while there is none */
} gb_utf16_stage;

bool gb_pull_utf16(gb_stage *stage, gb_buffer *out, gb_error *error);
