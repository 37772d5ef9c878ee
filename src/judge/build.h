#pragma once

#include "judge/program.h"

/* Builds the sources among the programs, several at once, and finds what each may read. One that
 * does not build gets its status and message, and stops no other. `limits` are those that they will
 * run under. After an interrupt some may be unbuilt, but then nothing runs any more. */
bool gb_programs_build(gb_programs *programs, const gb_limits *limits, unsigned threads,
                       const gb_cancel *cancel, gb_error *error);

/* A digest of the files that the programs came from, in any order and on any machine. */
uint64_t gb_programs_digest(const gb_programs *programs);
