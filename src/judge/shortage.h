/* Our own trouble is never a verdict. These tell a failure for want of disk space, memory,
 * descriptors or processes from one that is the program's fault. Each returns what the machine
 * lacked, as a phrase, or NULL. */
#pragma once

#include "judge/supervisor/wire.h"
#include "result/run.h"

/* For a compiler that failed. It names such causes itself, but it also quotes the source. */
const char *gb_compiler_shortage(const char *said, const char *source);

/* For any program. It can print what it likes, so the machine must really have been short. */
const char *gb_program_shortage(const gb_ending *ending, const gb_limits *limits);
