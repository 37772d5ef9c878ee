/* The zip and tar archives of a set. A member is read where it lies or, if it cannot be, from one
 * scratch file that has no name. So no member's name or link has a say in what is written. */
#pragma once

#include "set/files/listing.h"

/* All zero is none. */
typedef struct gb_archives {
    size_t count;
    int scratch; /* a descriptor, if `has_scratch` */
    bool has_scratch;
    uint64_t scratch_size;
    bool damage_claimed, damaged; /* atomic; the first thread to meet damage describes it */
    gb_error damage;
} gb_archives;

bool gb_is_named_like_archive(const char *path);

/* Lists what a walk of the unpacked tree would find, labelled "ARCHIVE/MEMBER". */
bool gb_list_archive(gb_archives *archives, gb_listing *listing, const char *path, gb_error *error);

/* False once a member has proved damaged, on any thread. */
bool gb_archives_are_sound(const gb_archives *archives, gb_error *error);
void gb_archives_close(gb_archives *archives);
