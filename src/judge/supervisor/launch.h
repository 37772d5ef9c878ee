#pragma once

#include "judge/supervisor/confine.h"
#include "judge/supervisor/wire.h"

#include <sys/types.h>

typedef struct launch_plan {
    const gb_request *request;
    char **words, **environment;
    const char *directory; /* NULL stays in the current one */
    const territory *land; /* NULL: it is not confined */
    int stdout_fd, stderr_fd;
} launch_plan;

/* Starts the program at the head of a new process group. On failure, returns -1 and sets errno. */
pid_t launch(const launch_plan *plan);

/* What a program writes. Both streams are pipes, so that opening /dev/stdout again loses nothing.
 */

typedef struct streams {
    int output[2], errors[2];
    bool in_exception; /* its line has not ended yet */
} streams;

bool streams_open(streams *self);
/* Each reads once. False if there was nothing. */
bool streams_drain_output(streams *self, gb_ending *ending);
bool streams_drain_errors(streams *self, gb_ending *ending);
void streams_close(streams *self);
