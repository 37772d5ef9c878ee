/* What the fuzz targets share. */
#pragma once

#include "problem/builtin/table.h"
#include "problem/worker.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

typedef struct fuzz_bytes {
    const void *data;
    size_t size;
} fuzz_bytes;

/* Opens the bytes as a file whose reads return at most `piece` bytes, so that a small input meets
 * the window's end at every place. With 0 they come all at once. */
bool fuzz_open(gb_source *source, fuzz_bytes bytes, size_t piece, gb_source_mode mode,
               gb_error *error);
/* A size of piece that varies with the input. */
size_t fuzz_piece(fuzz_bytes bytes);

/* The two workers live on from input to input, as a thread's does from case to case. The
 * tolerant one's kernels refuse every row, which forces the readers' slow path. */
gb_worker *fuzz_tolerant_worker(void);
gb_worker *fuzz_fast_worker(const gb_kernels *kernels);

bool fuzz_read(gb_worker *worker, const gb_builtin *forced, gb_error *error);
void fuzz_write(gb_sink *sink, gb_content content, gb_compression compression, gb_buffer *text);
bool fuzz_same_bytes(const gb_buffer *buffer, fuzz_bytes bytes);
void fuzz_require_same_error(const gb_error *one, const gb_error *other);
