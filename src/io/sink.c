#include "io/sink.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "io/gzip.h"
#include "kernels/kernels.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = GB_SINK_BLOCK_BYTES,
    BUFFER_BYTES = 128 * 1024 /* for gzip data, and for a file that is compared */
};

struct gb_sink_state {
    int fd;
    gb_buffer *memory;
    int failure; /* an errno value */
    bool compares, is_new_file;
    gb_buffer text, packed, theirs;
    gb_digester *digester;
    gb_compression compression;
    void *deflaters[GB_GZIP_REPEATABLE + 1];
};

static const gb_gzip_codec *const codecs[] = {
    [GB_GZIP_FAST] = &gb_fast_deflater, [GB_GZIP_REPEATABLE] = &gb_zlib_deflater};

static size_t held_bytes(const gb_sink *sink) {
    return (size_t)(sink->next - sink->state->text.data);
}

static bool start(gb_sink *sink, int fd, gb_buffer *memory, gb_compression compression,
                  gb_error *error) {
    if (!sink->state && !(sink->state = calloc(1, sizeof *sink->state)))
        return gb_fail_memory(error);
    struct gb_sink_state *state = sink->state;
    if ((!state->digester && !(state->digester = gb_digester_new())) ||
        !gb_buffer_reserve(&state->text, BLOCK_BYTES + GB_KERNEL_SLACK))
        return gb_fail_memory(error);
    if (compression != GB_PLAIN) {
        void **deflater = &state->deflaters[compression];
        if ((!*deflater && !(*deflater = codecs[compression]->open())) ||
            !gb_buffer_reserve(&state->packed, BUFFER_BYTES))
            return gb_fail_memory(error);
        codecs[compression]->restart(*deflater);
    }
    gb_digester_reset(state->digester);
    state->fd = fd;
    state->memory = memory;
    state->failure = 0;
    state->compares = state->is_new_file = false;
    state->compression = compression;
    sink->stored_bytes = 0;
    sink->next = state->text.data;
    sink->end = sink->next + BLOCK_BYTES;
    return true;
}

bool gb_sink_open_fd(gb_sink *sink, int fd, gb_compression compression, gb_error *error) {
    return start(sink, fd, NULL, compression, error);
}

bool gb_sink_open_new_file(gb_sink *sink, int fd, gb_compression compression, gb_error *error) {
    if (!start(sink, fd, NULL, compression, error))
        return false;
    sink->state->is_new_file = true;
    return true;
}

bool gb_sink_open_memory(gb_sink *sink, gb_buffer *memory, gb_compression compression,
                         gb_error *error) {
    return start(sink, -1, memory, compression, error);
}

bool gb_sink_open_comparison(gb_sink *sink, int fd, gb_compression compression, gb_error *error) {
    return start(sink, fd, NULL, compression, error) &&
           ((sink->state->compares = gb_buffer_reserve(&sink->state->theirs, BUFFER_BYTES)) ||
            gb_fail_memory(error));
}

bool gb_sink_takes_gzip(const gb_sink *sink) {
    return sink->state->compression == GB_GZIP_FAST && !sink->stored_bytes && !held_bytes(sink);
}

size_t gb_sink_try_gzip(gb_sink *sink, const char *text, size_t size) {
    struct gb_sink_state *state = sink->state;
    gb_gzip_window window = {(const unsigned char *)text, (unsigned char *)state->packed.data,
                             (uint32_t)size, BUFFER_BYTES};
    bool whole =
        gb_fast_deflater.step(state->deflaters[GB_GZIP_FAST], &window, true) == GB_GZIP_END;
    gb_fast_deflater.restart(state->deflaters[GB_GZIP_FAST]);
    return whole ? BUFFER_BYTES - window.out_size : 0;
}

void gb_sink_leave_gzip_to_writer(gb_sink *sink) {
    sink->state->compression = GB_PLAIN;
}

/* ext4 otherwise books each 4 KB apart, which is a quarter of the cost of writing. Elsewhere this
 * may do harm: tmpfs gets slower, and Btrfs no longer compresses. A refusal costs only time. */
void gb_sink_expect(gb_sink *sink, uint64_t size) {
    const struct gb_sink_state *state = sink->state;
    struct statfs system;
    if (size > BLOCK_BYTES && state->is_new_file && state->compression == GB_PLAIN &&
        fstatfs(state->fd, &system) == 0 && system.f_type == EXT4_SUPER_MAGIC)
        fallocate(state->fd, FALLOC_FL_KEEP_SIZE, (off_t)sink->stored_bytes,
                  (off_t)(held_bytes(sink) + size));
}

static bool comes_next(const struct gb_sink_state *state, const char *bytes, size_t size) {
    for (ssize_t got; size; bytes += got, size -= (size_t)got) {
        got = read(state->fd, state->theirs.data, GB_MIN(size, BUFFER_BYTES));
        if (got <= 0 || memcmp(bytes, state->theirs.data, (size_t)got) != 0)
            return false;
    }
    return true;
}

/* Returns an errno value, or 0. */
static int write_all(int fd, const char *bytes, size_t size) {
    while (size) {
        ssize_t written = write(fd, bytes, size);
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (written == 0) {
            return ENOSPC;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

static void store(gb_sink *sink, const char *bytes, size_t size) {
    struct gb_sink_state *state = sink->state;
    if (!sink->skips_digest)
        gb_digester_add(state->digester, bytes, size);
    sink->stored_bytes += size;
    if (state->memory)
        state->failure = gb_buffer_append(state->memory, bytes, size) ? 0 : ENOMEM;
    else if (state->compares)
        state->failure = comes_next(state, bytes, size) ? 0 : EEXIST;
    else
        state->failure = write_all(state->fd, bytes, size);
}

static void deflate_and_store(gb_sink *sink, const char *text, size_t size, bool last) {
    struct gb_sink_state *state = sink->state;
    gb_gzip_window window = {.in = (const unsigned char *)text, .in_size = (uint32_t)size};
    gb_gzip_result result = GB_GZIP_MORE;
    while (!state->failure && (last ? result != GB_GZIP_END : window.in_size > 0)) {
        window.out = (unsigned char *)state->packed.data;
        window.out_size = BUFFER_BYTES;
        result =
            codecs[state->compression]->step(state->deflaters[state->compression], &window, last);
        if (result == GB_GZIP_MORE || result == GB_GZIP_END)
            store(sink, state->packed.data, BUFFER_BYTES - window.out_size);
        else
            state->failure = EIO;
    }
}

static void pass_on(gb_sink *sink, const char *text, size_t size, bool last) {
    struct gb_sink_state *state = sink->state;
    if (!state->failure && gb_cancelled(sink->cancel))
        state->failure = ECANCELED;
    if (!state->failure && state->compression == GB_PLAIN)
        store(sink, text, size);
    else if (!state->failure)
        deflate_and_store(sink, text, size, last);
}

/* Passes on the whole blocks. The room then ends `size` bytes past a block, so a writer that fills
 * it with pieces of that size completes the block. */
static void make_room(gb_sink *sink, size_t size) {
    struct gb_sink_state *state = sink->state;
    size_t kept = held_bytes(sink) % BLOCK_BYTES, whole = held_bytes(sink) - kept;
    if (whole) {
        pass_on(sink, state->text.data, whole, false);
        memcpy(state->text.data, state->text.data + whole, kept);
    }
    if (!state->failure && !gb_buffer_reserve(&state->text, BLOCK_BYTES + size + GB_KERNEL_SLACK))
        state->failure = ENOMEM;
    sink->next = state->text.data + kept;
    sink->end = state->text.data + BLOCK_BYTES + (state->failure ? 0 : size);
}

char *gb_sink_reserve(gb_sink *sink, size_t size) {
    if ((size_t)(sink->end - sink->next) < size)
        make_room(sink, size);
    return sink->state->failure ? NULL : sink->next;
}

void gb_sink_write(gb_sink *sink, const void *bytes, size_t size) {
    const char *rest = bytes;
    for (size_t part; size && !sink->state->failure; rest += part, size -= part) {
        if (held_bytes(sink) >= BLOCK_BYTES)
            make_room(sink, 0);
        part = GB_MIN(size, BLOCK_BYTES - held_bytes(sink));
        if (part == BLOCK_BYTES) {
            pass_on(sink, rest, part, false);
        } else {
            memcpy(sink->next, rest, part);
            sink->next += part;
        }
    }
}

void gb_sink_puts(gb_sink *sink, const char *text) {
    gb_sink_write(sink, text, strlen(text));
}

void gb_sink_printf(gb_sink *sink, const char *format, ...) {
    /* The second try knows the length. The slack holds the NUL. */
    for (size_t length = 1; gb_sink_reserve(sink, length);) {
        size_t room = (size_t)(sink->end - sink->next);
        va_list arguments;
        va_start(arguments, format);
        length = (size_t)vsnprintf(sink->next, room + 1, format, arguments);
        va_end(arguments);
        if (length <= room) {
            sink->next += length;
            return;
        }
    }
}

bool gb_sink_finish(gb_sink *sink, gb_error *error) {
    pass_on(sink, sink->state->text.data, held_bytes(sink), true);
    sink->next = sink->state->text.data;
    sink->digest = gb_digester_value(sink->state->digester);
    int failure = sink->state->failure;
    if (failure == ECANCELED)
        return gb_fail_cancelled(error);
    if (failure == ENOMEM)
        return gb_fail_memory(error);
    return !failure || gb_fail_errno(error, failure, "cannot write");
}

bool gb_write_content(gb_sink *sink, gb_content content, gb_error *error) {
    return content.write(sink, content.subject, error) && gb_sink_finish(sink, error);
}

void gb_sink_free(gb_sink *sink) {
    struct gb_sink_state *state = sink->state;
    if (state) {
        for (size_t i = GB_GZIP_FAST; i < GB_COUNT(state->deflaters); i++)
            if (state->deflaters[i])
                codecs[i]->close(state->deflaters[i]);
        gb_digester_free(state->digester);
        gb_buffer_free(&state->text);
        gb_buffer_free(&state->packed);
        gb_buffer_free(&state->theirs);
        free(state);
    }
    *sink = (gb_sink){0};
}
