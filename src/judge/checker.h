/* Asking somebody's checker about an output. */
#pragma once

#include "judge/program.h"
#include "judge/protocol.h"
#include "problem/worker.h"

typedef struct gb_checker {
    const gb_program *program;
    const gb_protocol *protocol;
    const char *arguments;   /* further ones, as words up to an empty one; or NULL */
    const gb_limits *limits; /* NULL for gb_checker_limits */
    bool protocol_named;     /* by the user */
} gb_checker;

extern const gb_limits gb_checker_limits;

/* Asks about an input, an output and an answer, in that order. True if the output is accepted; else
 * the record says why not. */
bool gb_ask_checker(const gb_checker *checker, gb_worker *worker, const gb_content files[3],
                    gb_record *record);
