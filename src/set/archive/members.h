/* An archive's members as a tree of names. Links are followed among the names, never on disk. */
#pragma once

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
