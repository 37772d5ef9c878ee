#pragma once

#include "base/cancel.h"

/* Turns a closed pipe and a file-size limit into write errors. SIGPIPE and SIGXFSZ stay ignored
 * across exec, so whoever starts a program resets them. */
void cli_ignore_write_signals(void);

/* From now on SIGINT, SIGTERM and SIGHUP raise the returned flag instead of ending the process. */
const gb_cancel *cli_catch_interrupts(void);

/* That flag, whether or not signals raise it yet. */
const gb_cancel *cli_interrupts(void);
/* For when the outcome is final: a signal could now only contradict it. */
void cli_ignore_further_interrupts(void);
/* If one of them came, ends the process by it. */
void cli_end_if_interrupted(void);
