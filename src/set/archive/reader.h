/* Reading the headers of one archive's members. Errors do not name the archive. */
#pragma once

#include "set/archive/extent.h"

typedef struct gb_archive_reader {
    gb_archive *archive;
    int fd;
    gb_listing *listing;
    gb_member_filter filter;
    gb_buffer members; /* of gb_member */
    gb_buffer text;
    gb_error *error;
} gb_archive_reader;

typedef struct gb_member_header {
    const char *name;
    const char *link; /* where a link leads */
    bool is_hard_link;
    mode_t mode;
    gb_extent extent; /* a regular file's */
} gb_member_header;

bool gb_read_zip(gb_archive_reader *reader);
bool gb_read_tar(gb_archive_reader *reader);

bool gb_add_member(gb_archive_reader *reader, const gb_member_header *header);
bool gb_fail_damaged(gb_error *error, const char *cause);
