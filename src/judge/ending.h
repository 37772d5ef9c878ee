/* What the end of a program means. */
#pragma once

#include "judge/supervisor/wire.h"
#include "result/run.h"

typedef struct gb_phrase {
    char text[900];
} gb_phrase;

/* `ok`, `timeout`, `memory`, `output-limit` or `crash`, and for all but the first the cause. */
gb_status gb_ending_status(const gb_ending *ending, const gb_limits *limits, gb_phrase *cause);

/* The exit status of a program that kept its limits and ended by itself, else -1. */
int gb_ending_exit_status(const gb_ending *ending);

/* Whether the text is in the end of its standard error. */
bool gb_ending_said(const gb_ending *ending, const char *text);
/* The last lines of its standard error, and before them the name of an exception. */
gb_phrase gb_ending_last_words(const gb_ending *ending);
