/* An archive's members as a tree of names. Links are followed among the names, never on disk. */
#pragma once

#include "set/archive/extent.h"
#include "set/files/listing.h"

typedef struct gb_member {
    const char *name;   /* a normal path */
    const char *target; /* a link's, as a normal path from the archive's top; else NULL */
    gb_entry entry;     /* without a label */
    size_t place;       /* in the archive */
    bool is_hard_link, is_folder;
} gb_member;

enum {
    GB_MAX_MEMBERS = 4000000
};

/* Follows the relative path `more` from `path`, leaving no empty, "." or ".." part. False if it
 * tried to climb above the start, where it then stayed. */
bool gb_append_normal_path(gb_buffer *path, const char *more);

/* Lists what a walk of the unpacked tree would find, labelled "ARCHIVE/MEMBER". Reorders `members`.
 */
bool gb_list_members(gb_listing *listing, const char *archive, gb_member *members, size_t count,
                     gb_error *error);

/* Whether a listing leaves out the path, or a folder on it. */
bool gb_is_passed_over(const gb_listing *listing, char *path);

/* Reading the headers of one archive's members. Errors do not name the archive. */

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
