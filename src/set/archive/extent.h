/* Where a member's bytes lie, and reading them there. Threads share nothing for it. */
#pragma once

#include "io/packing.h"
#include "set/archive/archives.h"

typedef struct gb_archive {
    gb_archives *all;
    const char *path;
    uint64_t size, stamp; /* of the file when it was first opened; the stamp is never 0 then */
    struct gb_waiting *first_waiting, *last_waiting;
    unsigned single_fetches;
    const gb_cancel *cancel;
    struct gb_archive *older;
} gb_archive;

/* A tar's member that was not unpacked when it was listed. */
typedef struct gb_waiting {
    struct gb_waiting *next;
    int64_t place;         /* of its header */
    uint64_t offset;       /* in the scratch file, once `unpacked` */
    bool wanted, unpacked; /* the second is atomic */
    uint32_t head_size;
    char head[];
} gb_waiting;

typedef struct gb_extent {
    gb_inner_file file; /* if that has a checksum, it is `crc` */
    gb_archive *archive;
    const char *name;
    gb_waiting *waiting; /* if not NULL, it says where the bytes are */
    uint64_t offset, stored_size;
    uint32_t crc;
    uint8_t packing; /* a gb_packing, in the form that a zip holds it */
    bool in_scratch;
} gb_extent;

extern const gb_inner_access gb_extent_access;

/* Unpacks the wanted members, and `needed` unless it is NULL. Threads may call this at once. */
bool gb_unpack_waiting(gb_archive *archive, gb_waiting *needed, gb_error *error);

/* A descriptor, or -1. The archive must be as it was the first time. */
int gb_archive_open(gb_archive *archive, gb_error *error);
/* Reads exactly these bytes. */
bool gb_read_at(int fd, void *bytes, size_t size, uint64_t offset, gb_error *error);
