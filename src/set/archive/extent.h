/* Where a member's bytes lie, and reading them there. Threads share nothing for it. */
#pragma once

#include "io/packing.h"
#include "set/archive/archives.h"

typedef struct gb_archive {
    gb_archives *all;
    const char *path;
    uint64_t stamp; /* of the file as it was listed */
} gb_archive;

typedef struct gb_extent {
    gb_inner_file file; /* if that has a checksum, it is `crc` */
    gb_archive *archive;
    const char *name;
    uint64_t offset, stored_size;
    uint32_t crc;
    uint8_t packing; /* a gb_packing, in the form that a zip holds it */
    bool in_scratch;
} gb_extent;

extern const gb_inner_access gb_extent_access;

/* A descriptor, or -1. The archive must be as it was the first time. `size` may be NULL. */
int gb_archive_open(gb_archive *archive, uint64_t *size, gb_error *error);
/* Reads exactly these bytes. */
bool gb_read_at(int fd, void *bytes, size_t size, uint64_t offset, gb_error *error);
