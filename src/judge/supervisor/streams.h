/* What a program writes. Both streams are pipes, so that opening /dev/stdout again loses nothing.
 */
#pragma once

#include "judge/supervisor/wire.h"

typedef struct streams {
    int output[2], errors[2];
    bool in_exception; /* its line has not ended yet */
} streams;

bool streams_open(streams *self);
/* Each reads once. False if there was nothing. */
bool streams_drain_output(streams *self, gb_ending *ending);
bool streams_drain_errors(streams *self, gb_ending *ending);
void streams_close(streams *self);
