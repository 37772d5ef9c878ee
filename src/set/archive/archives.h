/* The zip and tar archives of a set. A member is read where it lies or, if it cannot be, from one
 * scratch file that has no name. So no member's name or link has a say in what is written. */
#pragma once

#include "set/files/listing.h"

/* All zero is none. */
typedef struct gb_archives {
    struct gb_archive *newest;
    int scratch; /* a descriptor, if `has_scratch` */
    bool has_scratch;
    uint64_t scratch_size, head_bytes;
    bool damage_claimed, damaged; /* atomic; the first thread to meet damage describes it */
    gb_error damage;
} gb_archives;

bool gb_is_named_like_archive(const char *path);

/* Guesses from a member's name whether it will be read. A wrong guess costs only time or room. */
typedef struct gb_member_filter {
    bool (*wants)(const void *context, const char *name); /* NULL wants all */
    const void *context;
} gb_member_filter;

/* Lists what a walk of the unpacked tree would find, labelled "ARCHIVE/MEMBER". A member that has
 * to be unpacked waits if the filter does not want it, and only its start is kept, in memory.
 * Reading past that unpacks it, in another pass over its archive. */
bool gb_list_archive(gb_archives *archives, gb_listing *listing, const char *path,
                     gb_member_filter filter, gb_error *error);

/* Notes that a file will be read, in case it is a member that waits. */
void gb_archives_want(const gb_file *file);
/* Unpacks those, in one more pass over each archive that has any. */
bool gb_archives_fetch(gb_archives *archives, gb_error *error);

/* False once a member has proved damaged, on any thread. */
bool gb_archives_are_sound(const gb_archives *archives, gb_error *error);
void gb_archives_close(gb_archives *archives);
