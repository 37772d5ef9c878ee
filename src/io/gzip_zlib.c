#include "io/gzip.h"

#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WINDOW_BITS = 16 + MAX_WBITS,
    DEFAULT_MEMORY_LEVEL = 8
};

static void *open_stream(bool inflating) {
    z_stream *stream = calloc(1, sizeof *stream);
    if (stream && (inflating ? inflateInit2(stream, GZIP_WINDOW_BITS)
                             : deflateInit2(stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS,
                                            DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY)) == Z_OK)
        return stream;
    free(stream);
    return NULL;
}

static gb_gzip_result step(int (*work)(z_streamp, int), z_stream *stream, gb_gzip_window *window,
                           int flush) {
    stream->next_in = window->in;
    stream->avail_in = window->in_size;
    stream->next_out = window->out;
    stream->avail_out = window->out_size;
    int status = work(stream, flush);
    *window =
        (gb_gzip_window){stream->next_in, stream->next_out, stream->avail_in, stream->avail_out};
    if (status == Z_OK || status == Z_BUF_ERROR)
        return GB_GZIP_MORE;
    if (status == Z_STREAM_END)
        return GB_GZIP_END;
    return status == Z_MEM_ERROR ? GB_GZIP_NO_MEMORY : GB_GZIP_DAMAGED;
}

static void *open_inflater(void) {
    return open_stream(true);
}

static void restart_inflater(void *stream) {
    inflateReset(stream);
}

static gb_gzip_result step_inflater(void *stream, gb_gzip_window *window, bool last) {
    (void)last;
    return step(inflate, stream, window, Z_NO_FLUSH);
}

static void close_inflater(void *stream) {
    inflateEnd(stream);
    free(stream);
}

static void *open_deflater(void) {
    return open_stream(false);
}

static void restart_deflater(void *stream) {
    deflateReset(stream);
}

static gb_gzip_result step_deflater(void *stream, gb_gzip_window *window, bool last) {
    return step(deflate, stream, window, last ? Z_FINISH : Z_NO_FLUSH);
}

static void close_deflater(void *stream) {
    deflateEnd(stream);
    free(stream);
}

const gb_gzip_codec gb_zlib_inflater = {open_inflater, restart_inflater, step_inflater,
                                        close_inflater};
const gb_gzip_codec gb_zlib_deflater = {open_deflater, restart_deflater, step_deflater,
                                        close_deflater};

#ifndef GB_HAVE_ISAL
uint32_t gb_crc32(uint32_t crc, const void *bytes, size_t size) {
    return (uint32_t)crc32_z(crc, bytes, size);
}

const char *gb_gzip_library(void) {
    return "zlib " ZLIB_VERSION;
}
#endif
