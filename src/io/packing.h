/* The compressions that are read. gzip has its own libraries; the others go through libarchive. */
#pragma once

#include "io/sink.h"
#include "io/stage.h"

typedef enum gb_packing {
    GB_PACKING_NONE,
    GB_PACKING_GZIP,
    GB_PACKING_ZSTD,
    GB_PACKING_XZ,
    GB_PACKING_BZIP2,
    GB_PACKING_LZMA /* only as a zip's member: its first bytes are too weak a sign */
} gb_packing;

enum {
    GB_PACKING_MAGIC_BYTES = 10,
    GB_PACKING_SAMPLE_BYTES = 256
};

/* By a file's first bytes. If they are too few, by what they may be the start of. */
gb_packing gb_packing_of(const char *bytes, size_t size, bool is_whole);
gb_packing gb_packing_by_name(const char *path);
/* For a sample of a file that does not start as compressed. Browsers unpack a file and keep its
 * name, so text is plain whatever that says. Anything else, or nothing, is damage. */
bool gb_check_is_plain(gb_packing named, const char *bytes, size_t size, gb_error *error);
/* What libarchive takes for one such file. */
uint64_t gb_packing_memory(gb_packing packing, bool writes);
/* Such as ".gz"; empty for none, and NULL for LZMA, which is the last. */
const char *gb_packing_suffix(gb_packing packing);

/* All zero is closed. */
typedef struct gb_unpack_stage {
    gb_stage stage;
    gb_packing packing;
    struct archive *handle;
    uint64_t taken, content_end; /* from the stage before: all, and up to the last that is not 0 */
    gb_error *error;             /* during a pull */
    bool failed, before_failed;
} gb_unpack_stage;

/* For all but gzip. Comes before gb_stage_attach. */
void gb_unpack_begin(gb_unpack_stage *unpack, gb_packing packing);
/* Keeps the stage's pending buffer. */
void gb_unpack_close(gb_unpack_stage *unpack);

typedef struct gb_packed {
    gb_content plain;
    gb_packing packing; /* zstd, xz or bzip2 */
} gb_packed;

/* The content, compressed with a checksum. The argument must outlive the result. */
gb_content gb_packed_content(const gb_packed *packed);
