/* gridbatch as the checker of another judge system: the ruling, whatever the protocol. */
#pragma once

#include "judge/protocol.h"
#include "problem/problem.h"

typedef struct gb_check_request {
    gb_problem problem;
    /* Paths, which may be pipes; "-" is standard input. The jury's answer may be NULL. */
    const char *input, *output, *answer;
} gb_check_request;

/* Only a fault in the output's own content counts against the contestant. `reason` always says what
 * was found. */
gb_ruling gb_check_output(const gb_check_request *request, gb_error *reason);
