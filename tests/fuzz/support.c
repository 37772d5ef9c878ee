#include "support.h"

#include "base/numbers.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

enum {
    TRICKLING_FD = INT_MAX
};

static fuzz_bytes unread;
static size_t piece_size;

ssize_t __real_read(int fd, void *bytes, size_t size);
ssize_t __wrap_read(int fd, void *bytes, size_t size);

ssize_t __wrap_read(int fd, void *bytes, size_t size) {
    if (fd != TRICKLING_FD)
        return __real_read(fd, bytes, size);
    size = GB_MIN(size, GB_MIN(piece_size, unread.size));
    memcpy(bytes, unread.data, size);
    unread = (fuzz_bytes){(const char *)unread.data + size, unread.size - size};
    return (ssize_t)size;
}

bool fuzz_open(gb_source *source, fuzz_bytes bytes, size_t piece, gb_source_mode mode,
               gb_error *error) {
    if (!piece)
        return gb_source_open_memory(source, bytes.data, bytes.size, mode, error);
    unread = bytes;
    piece_size = piece;
    return gb_source_open_fd(source, TRICKLING_FD, mode, error);
}

size_t fuzz_piece(fuzz_bytes bytes) {
    return 1 + bytes.size % 23;
}

void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

static size_t refuse(const char *text, gb_text_rows shape, const char cells[2], uint64_t *bits) {
    (void)text, (void)shape, (void)cells, (void)bits;
    return 0;
}

static size_t refuse_codes(const char *text, gb_text_rows shape, const char cells[4], uint64_t *low,
                           uint64_t *high) {
    (void)high;
    return refuse(text, shape, cells, low);
}

static gb_worker *prepare(gb_worker **worker, const gb_kernels *kernels) {
    const gb_problem any = gb_builtin_problem(NULL);
    gb_error error;
    if (!*worker)
        *worker = gb_worker_new(&any, NULL, &error);
    REQUIRE(*worker);
    gb_planes_of((*worker)->instance)->scratch.kernels = kernels;
    return *worker;
}

gb_worker *fuzz_tolerant_worker(void) {
    static gb_worker *worker;
    static gb_kernels refusing;
    refusing = *gb_kernels_at(0);
    refusing.pack = refuse;
    refusing.pack_codes = refuse_codes;
    return prepare(&worker, &refusing);
}

gb_worker *fuzz_fast_worker(const gb_kernels *kernels) {
    static gb_worker *worker;
    return prepare(&worker, kernels);
}

void fuzz_write(gb_sink *sink, gb_content content, gb_compression compression, gb_buffer *text) {
    gb_error error;
    gb_buffer_clear(text);
    REQUIRE(gb_sink_open_memory(sink, text, compression, &error));
    REQUIRE(gb_write_content(sink, content, &error));
}

bool fuzz_same_bytes(const gb_buffer *buffer, fuzz_bytes bytes) {
    return buffer->size == bytes.size &&
           (!bytes.size || memcmp(buffer->data, bytes.data, bytes.size) == 0);
}

static void print_error(const gb_error *error) {
    gb_error located = *error;
    gb_error_locate(&located, "input");
    fprintf(stderr, "%s\n", located.message);
}

void fuzz_require_same_error(const gb_error *one, const gb_error *other) {
    if (one->kind == other->kind && one->line == other->line && one->column == other->column &&
        strcmp(one->message, other->message) == 0)
        return;
    print_error(one);
    print_error(other);
    fuzz_fail("the errors are the same", __FILE__, __LINE__);
}

bool fuzz_read(gb_worker *worker, const gb_builtin *forced, gb_error *error) {
    gb_planes_of(worker->instance)->forced = forced;
    return worker->instance->type->read(worker->instance, worker->sources, error);
}
