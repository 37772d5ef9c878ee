/* What a short look into a file tells. */
#pragma once

#include "io/source.h"
#include "set/set.h"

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
