/* How judge systems talk to checkers and validators. One table serves both sides: gridbatch as the
 * checker or validator, and gridbatch as the judge that calls somebody's checker. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef enum gb_ruling {
    GB_RULING_ACCEPTED,
    GB_RULING_WRONG,
    GB_RULING_MALFORMED, /* wrong, and not even of an answer's shape */
    GB_RULING_FAILED,    /* the checker, the input or the jury's answer is at fault */
    GB_RULING_COUNT
} gb_ruling;

typedef enum gb_checker_operand {
    GB_OPERAND_INPUT,
    GB_OPERAND_OUTPUT,
    GB_OPERAND_ANSWER,
    GB_OPERAND_FEEDBACK, /* a directory, spelled with a final slash */
    GB_OPERAND_COUNT
} gb_checker_operand;

enum {
    GB_CHECKER_OPERANDS = 3
};

typedef struct gb_protocol {
    const char *name;
    gb_checker_operand operands[GB_CHECKER_OPERANDS]; /* in the order of the command line */
    bool output_on_stdin;
    bool score_on_stdout;     /* from 0 to 1; only 1 is accepted */
    const char *message_file; /* in the feedback directory; NULL for standard error */
    bool takes_result_file;   /* optionally, after the operands; the message goes there too */
    int checker_status[GB_RULING_COUNT];
    gb_ruling other_status;           /* what a status means that is not in that list */
    int valid_status, invalid_status; /* of a validator */
} gb_protocol;

/* NULL names the default, testlib. An unknown name is a usage error. */
const gb_protocol *gb_protocol_find(const char *name, gb_error *error);

/* What a checker meant that exited with `status` and printed `output` (a string). A checker that
 * ended by a signal has no status, and has failed. */
gb_ruling gb_protocol_ruling(const gb_protocol *protocol, int status, const char *output);
