/* A new case on disk: STEM.in and STEM.ans, both or neither. */
#pragma once

#include "problem/worker.h"

/* A usage error if either file exists, plain or compressed. */
bool gb_case_pair_is_free(const char *stem, gb_error *error);

typedef struct gb_case_pair {
    gb_sink *sink; /* or NULL */
    gb_content input, answer;
} gb_case_pair;

/* With `replace` it takes the place of an older pair, which a failure leaves as it was. Errors
 * name the file. */
bool gb_case_pair_write(const gb_case_pair *pair, const char *stem, bool gzip, bool replace,
                        gb_error *error);
