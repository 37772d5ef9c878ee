#include "judge/supervisor/launch.h"

#include "base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    PIPE_BYTES = 1 << 20
};

static char bytes[64 * 1024];

/* The writing ends stay open here, so that the pipes never report their end. */
bool streams_open(streams *self) {
    *self = (streams){{-1, -1}, {-1, -1}, false};
    if (pipe2(self->output, O_CLOEXEC) != 0 || pipe2(self->errors, O_CLOEXEC) != 0)
        return false;
    fcntl(self->output[0], F_SETFL, O_NONBLOCK);
    fcntl(self->errors[0], F_SETFL, O_NONBLOCK);
    return true;
}

bool streams_drain_output(streams *self, gb_ending *ending) {
    off_t end = (off_t)ending->output_bytes;
    ssize_t got =
        splice(self->output[0], NULL, GB_WIRE_OUTPUT, &end, PIPE_BYTES, SPLICE_F_NONBLOCK);
    if (got < 0 && errno != EAGAIN) {
        /* gridbatch tells a file-size limit by the size. */
        ending->start_failure = errno == EFBIG ? 0 : errno;
        return read(self->output[0], bytes, sizeof bytes) > 0;
    }
    /* A program with much to say then waits for us less often. */
    if (ending->output_bytes < sizeof bytes && end >= (off_t)sizeof bytes)
        fcntl(self->output[0], F_SETPIPE_SZ, PIPE_BYTES);
    ending->output_bytes = (uint64_t)end;
    return got > 0;
}

/* Java names an exception above its trace, which may be far longer than the tail that is kept. */
static void note_exception(streams *self, size_t size, gb_ending *ending) {
    static const char start[] = "Exception in thread ";
    const char *at = self->in_exception     ? bytes
                     : ending->exception[0] ? NULL
                                            : memmem(bytes, size, start, strlen(start));
    size_t kept = strlen(ending->exception);
    for (; at && at < bytes + size &&
           (self->in_exception = *at != '\n' && kept < sizeof ending->exception - 1);
         at++)
        ending->exception[kept++] = (char)(*at ? *at : '?');
}

/* A phrase may begin in what came before, which is the end of the tail. */
static void note_phrases(size_t size, gb_ending *ending) {
    static const char phrases[GB_SAID_COUNT][40] = {[GB_SAID_PARTIAL] = "partially correct",
                                                    [GB_SAID_POINTS] = "points",
                                                    [GB_SAID_TRACEBACK] =
                                                        "Traceback (most recent call last)",
                                                    [GB_SAID_ASSERTION] = "AssertionError"};
    char seam[2 * sizeof *phrases];
    size_t before = GB_MIN(ending->stderr_size, sizeof *phrases),
           after = GB_MIN(size, sizeof *phrases);
    memcpy(seam, ending->stderr_tail + ending->stderr_size - before, before);
    memcpy(seam + before, bytes, after);
    for (gb_said i = 0; i < GB_SAID_COUNT; i++)
        ending->said[i] |= memmem(seam, before + after, phrases[i], strlen(phrases[i])) ||
                           memmem(bytes, size, phrases[i], strlen(phrases[i]));
}

bool streams_drain_errors(streams *self, gb_ending *ending) {
    ssize_t got = read(self->errors[0], bytes, sizeof bytes);
    if (got <= 0)
        return false;
    ending->other_bytes += (size_t)got;
    note_exception(self, (size_t)got, ending);
    note_phrases((size_t)got, ending);
    size_t fresh = GB_MIN((size_t)got, GB_STDERR_KEPT);
    size_t kept = GB_MIN(ending->stderr_size, GB_STDERR_KEPT - fresh);
    memmove(ending->stderr_tail, ending->stderr_tail + ending->stderr_size - kept, kept);
    memcpy(ending->stderr_tail + kept, bytes + got - fresh, fresh);
    ending->stderr_size = (uint32_t)(kept + fresh);
    return true;
}

void streams_close(streams *self) {
    const int ends[] = {self->output[0], self->output[1], self->errors[0], self->errors[1]};
    for (size_t i = 0; i < GB_COUNT(ends); i++)
        if (ends[i] >= 0)
            close(ends[i]);
}
