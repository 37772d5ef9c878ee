/* Writing a set's expected files in place. A link is followed, so that the set keeps its shape, but
 * never to a file that is also an input or the answer to another input. */
#pragma once

#include "io/sink.h"
#include "set/set.h"

typedef struct gb_expected_files {
    const gb_set *set;
    bool sync;
    gb_buffer uses; /* where each file of the set really lies and whose it is, sorted by place */
} gb_expected_files;

/* Looks at every case that was found, selected or not. Close it even after a failure. */
bool gb_expected_files_open(gb_expected_files *files, const gb_set *set, bool sync,
                            gb_error *error);
/* Threads may call this at once. */
bool gb_expected_files_write(const gb_expected_files *files, const gb_case *item, gb_sink *sink,
                             gb_content answer, gb_error *error);
void gb_expected_files_close(gb_expected_files *files);
