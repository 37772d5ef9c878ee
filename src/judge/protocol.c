#include "judge/protocol.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

static const gb_protocol protocols[] = {
    {.name = "testlib",
     .operands = {GB_OPERAND_INPUT, GB_OPERAND_OUTPUT, GB_OPERAND_ANSWER},
     .takes_result_file = true,
     .checker_status = {0, 1, 2, 3},
     .other_status = GB_RULING_FAILED,
     .invalid_status = 3},
    {.name = "kattis",
     .operands = {GB_OPERAND_INPUT, GB_OPERAND_ANSWER, GB_OPERAND_FEEDBACK},
     .output_on_stdin = true,
     .message_file = "judgemessage.txt",
     .checker_status = {42, 43, 43, 3},
     .other_status = GB_RULING_FAILED,
     .valid_status = 42,
     .invalid_status = 43},
    {.name = "cms",
     .operands = {GB_OPERAND_INPUT, GB_OPERAND_ANSWER, GB_OPERAND_OUTPUT},
     .score_on_stdout = true,
     .checker_status = {0, 0, 0, 3},
     .other_status = GB_RULING_FAILED,
     .invalid_status = 1},
    /* Here a checker has no way to report its own failure. */
    {.name = "boj",
     .operands = {GB_OPERAND_INPUT, GB_OPERAND_ANSWER, GB_OPERAND_OUTPUT},
     .checker_status = {0, 1, 1, 1},
     .other_status = GB_RULING_WRONG,
     .invalid_status = 1},
};

const gb_protocol *gb_protocol_find(const char *name, gb_error *error) {
    for (size_t i = 0; i < GB_COUNT(protocols); i++)
        if (!name || strcmp(name, protocols[i].name) == 0)
            return &protocols[i];
    gb_error_set(error, GB_ERROR_USAGE, 0, 0, "unknown protocol '%s'", name);
    return NULL;
}

static gb_ruling ruling_of_score(const char *output) {
    char *end;
    double score = strtod(output, &end);
    bool is_number = end != output && (*end == '\0' || strchr(" \t\r\n", *end));
    if (!is_number || !(score >= 0 && score <= 1))
        return GB_RULING_FAILED;
    return score == 1 ? GB_RULING_ACCEPTED : GB_RULING_WRONG;
}

gb_ruling gb_protocol_ruling(const gb_protocol *protocol, int status, const char *output) {
    if (protocol->score_on_stdout && status == protocol->checker_status[GB_RULING_ACCEPTED])
        return ruling_of_score(output);
    for (gb_ruling ruling = 0; ruling < GB_RULING_COUNT; ruling++)
        if (status == protocol->checker_status[ruling])
            return ruling;
    return protocol->other_status;
}
