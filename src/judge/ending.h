/* What the end of a program means. */
#pragma once

#include "judge/supervisor/wire.h"
#include "result/run.h"

#define GB_SANDBOX_HINT                                                                            \
    "The sandbox may have refused it something: see --allow-read, --allow-write and --no-sandbox"

/* Whether the text has the words in which programs complain of what a sandbox does. */
bool gb_shows_refusal(const char *text, size_t size);

typedef struct gb_phrase {
    char text[1024];
} gb_phrase;

/* `ok`, `timeout`, `memory`, `output-limit` or `crash`, and for all but the first the cause. */
gb_status gb_ending_status(const gb_ending *ending, const gb_limits *limits, gb_phrase *cause);

/* The exit status of a program that kept its limits and ended by itself, else -1. */
int gb_ending_exit_status(const gb_ending *ending);

/* Whether the text is in the end of its standard error. */
bool gb_ending_said(const gb_ending *ending, const char *text);
/* The last lines of its standard error, before them the name of an exception, and after them the
 * hint if they show a refusal. */
gb_phrase gb_ending_last_words(const gb_ending *ending);

/* Our own trouble is never a verdict. These tell a failure for want of disk space, memory,
 * descriptors or processes from one that is the program's fault. Each returns what the machine
 * lacked, as a phrase, or NULL. */

/* For a compiler that failed. It names such causes itself, but it also quotes the source. */
const char *gb_compiler_shortage(const char *said, const char *source);

/* For any program. It can print what it likes, so the machine must really have been short. */
const char *gb_program_shortage(const gb_ending *ending, const gb_limits *limits);
