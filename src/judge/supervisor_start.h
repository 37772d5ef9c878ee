/* Starting the supervisor, whose executable is embedded here. See supervisor/main.c. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

typedef struct gb_supervisor {
    pid_t pid; /* 0 if it is not running */
    int socket;
} gb_supervisor;

/* The files must have come from gb_open_memory_file. */
bool gb_supervisor_start(gb_supervisor *supervisor, const char *scratch, int input, int output,
                         gb_error *error);
/* Returns once its program is dead and the scratch directory is gone. */
void gb_supervisor_stop(gb_supervisor *supervisor);

/* A nameless file in memory, or -1 and errno. */
int gb_open_memory_file(const char *purpose);
