#pragma once

#include "judge/supervisor/confine.h"

#include <sys/types.h>

typedef struct launch_plan {
    const gb_request *request;
    char **words;
    const char *directory; /* NULL stays in the current one */
    const territory *land; /* NULL: it is not confined */
    int stdout_fd, stderr_fd;
} launch_plan;

/* Starts the program at the head of a new process group. On failure, returns -1 and sets errno. */
pid_t launch(const launch_plan *plan);
