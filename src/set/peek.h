/* What a short look into a file tells. */
#pragma once

#include "base/error.h"
#include "io/source.h"
#include "set/set.h"

#include <limits.h>
#include <stdint.h>

/* Asks the probe. False only when memory ran out or on cancel. */
bool gb_peek_starts_like_case(gb_source *source, gb_probe probe, const gb_file *file,
                              bool if_unreadable, bool *answer, gb_error *error);
/* A digest of some bytes from the file's start, and from its middle, chained to `seed`. */
uint64_t gb_peek_sample(const gb_file *file, bool with_middle, uint64_t seed);

/* A compiled program, such as a.out, or an executable script. */
bool gb_peek_is_program(const gb_file *file);

/* What a gzip file of `size` bytes inflates to, by its trailer. Only an estimate: it is wrong for
 * several members, and anyone can forge it. */
uint64_t gb_peek_inflated_size(const gb_file *file, uint64_t size);

/* Describes in the empty `fault` how an expected file and the further ones fail to say the same, if
 * they do. False only when memory ran out or on cancel. */
bool gb_peek_compare_expected_files(gb_source sources[2], const gb_file *expected, gb_buffer *fault,
                                    gb_error *error);

/* What the names around a file say of it, whether or not it is in a set that was named. */

/* By its own name and its folder's: those further up are no part of a layout. */
bool gb_is_named_like_input(const char *absolute_path);

/* Whether the folder is called like out/, and has its in/. True if that cannot be told. */
bool gb_has_folder_of_inputs(const char *folder);

typedef struct gb_partner {
    uint64_t identity; /* gb_file_identity, or 0 if there is none */
    char path[PATH_MAX];
} gb_partner;

/* Looks on the disk for an input whose expected file lies at `path`. Of several, the one with the
 * identity `preferred` is given. False only if memory ran out. */
bool gb_find_partner(const char *path, uint64_t preferred, gb_partner *partner, gb_error *error);
/* The reverse, for a file that is an input only because an expected file says so. */
bool gb_find_expected_partner(const char *path, gb_partner *partner, gb_error *error);
