/* The gzip layer against plain zlib, with an input both as gzip data and as data to compress. */
#include "support.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

static bool only_zeros(const unsigned char *bytes, size_t size) {
    while (size && !bytes[size - 1])
        size--;
    return size == 0;
}

/* Whole members, and after them nothing but zeros. */
static bool inflate_with_zlib(fuzz_bytes stored, gb_buffer *plain) {
    z_stream stream = {.next_in = stored.data, .avail_in = (uInt)stored.size};
    REQUIRE(inflateInit2(&stream, 16 + MAX_WBITS) == Z_OK);
    gb_buffer_clear(plain);
    int status;
    do {
        unsigned char chunk[4096];
        stream.next_out = chunk;
        stream.avail_out = sizeof chunk;
        status = inflate(&stream, Z_NO_FLUSH);
        REQUIRE(gb_buffer_append(plain, chunk, sizeof chunk - stream.avail_out));
        if (status == Z_STREAM_END && !only_zeros(stream.next_in, stream.avail_in))
            status = inflateReset(&stream);
    } while (status == Z_OK);
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

static bool inflate_with_source(fuzz_bytes stored, size_t piece, gb_buffer *plain) {
    static gb_source source;
    gb_error error;
    gb_buffer_clear(plain);
    bool fine = fuzz_open(&source, stored, piece, GB_SOURCE_BYTES, &error);
    while (fine && gb_source_available(&source)) {
        REQUIRE(gb_buffer_append(plain, source.next, gb_source_available(&source)));
        source.next = source.end;
        fine = gb_source_fill(&source, 1, &error);
    }
    REQUIRE(fine || error.kind == GB_ERROR_CONTENT);
    return fine;
}

/* `plain` is NULL for data that must be refused. */
static void require_inflates_to(fuzz_bytes stored, const gb_buffer *plain) {
    static gb_buffer actual;
    const size_t pieces[] = {0, fuzz_piece(stored)};
    for (size_t i = 0; i < 2; i++) {
        REQUIRE(inflate_with_source(stored, pieces[i], &actual) == (plain != NULL));
        REQUIRE(!plain || fuzz_same_bytes(plain, (fuzz_bytes){actual.data, actual.size}));
    }
}

static bool write_bytes(gb_sink *sink, const void *subject, gb_error *error) {
    (void)error;
    const fuzz_bytes *bytes = subject;
    gb_sink_write(sink, bytes->data, bytes->size);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static gb_buffer plain, stored;
    static gb_sink sink;
    fuzz_bytes input = {data, size};
    if (size >= 2 && memcmp(data, "\x1f\x8b", 2) == 0)
        require_inflates_to(input, inflate_with_zlib(input, &plain) ? &plain : NULL);

    gb_compression compression = size % 2 ? GB_GZIP_FAST : GB_GZIP_REPEATABLE;
    fuzz_write(&sink, (gb_content){write_bytes, &input}, compression, &stored);
    fuzz_bytes written = {stored.data, stored.size};
    REQUIRE(inflate_with_zlib(written, &plain) && fuzz_same_bytes(&plain, input));
    require_inflates_to(written, &plain);
    return 0;
}
